#include "matches/sieve/wheel_sieve.hpp"

#include <fmt/format.h>

#include "matches/density.hpp"
#include "math/seed_primes.hpp"
#include "platform/serialization.hpp"
#include "platform/stopwatch.hpp"

namespace warpsieve::patterns {
namespace {

// What the first segments of a chunk have given.
struct Interim {
  u64 segments = 0;
  u64 count = 0;
  files::Bytes cells;

  void serialize(auto& archive) { archive(segments, count, cells); }
};

class WheelSieve final : public IndexSieve {
 public:
  WheelSieve(const Engine& engine, const Indexing& indexing, const Plan& plan,
             std::span<const u8> table)
      : plan_(plan),
        tables_(indexing.members.distinct(), plan),
        batches_(engine.gpu ? start_on_gpu(engine, tables_, plan, table)
                            : start_on_cpu(engine, tables_, plan)),
        numbering_(indexing.numbering),
        has_repeats_(tables_.members.size() != indexing.members.size()) {}

  void list(const Stretch& indices, const ListSink& sink) override {
    for_each_chunk(indices, [&](const Stretch& chunk) {
      if (sieve({chunk.range, chunk.progress}, {numbering_, true}).count != 0)
        batches_->pass_on(chunk.range, sink);
    });
  }

  u64 count(const Stretch& indices) override {
    u64 total = 0;
    for_each_chunk(indices, [&](const Stretch& chunk) { total += sieve(chunk, {}).count; });
    return total;
  }

  void reduce(const Stretch& indices, const AnyReducer& reducer, Range piece,
              files::Bytes& cells) override {
    for_each_chunk(indices, [&](const Stretch& chunk) {
      const Interim done = sieve(chunk, {numbering_, false, &reducer, piece, has_repeats_});
      if (!done.cells.empty()) reducer.merge(piece, cells.data(), done.cells.data());
      batches_->merge_into(cells);
    });
  }

  double chunk_width() const override {
    return static_cast<double>(std::max(plan_.chunk_width, plan_.listed_width));
  }

 private:
  template <class Visit>
  void for_each_chunk(const Stretch& indices, Visit visit) const {
    const auto cut = [&](Range rest) { return rest.first(plan_.chunk_width); };
    for_each_piece(indices.range, cut, [&](Range chunk) {
      visit(Stretch{chunk, indices.progress, indices.bookmarker});
      if (indices.progress) indices.progress(chunk);
    });
  }

  // The cells of the result are those up to the last bookmark. The batches hold the rest.
  Interim sieve(const Stretch& chunk, const Goal& goal) {
    const ClassGrid grid =
        ClassGrid::covering(chunk.range, tables_.wheel.modulus, tables_.wheel.residues.size(),
                            plan_.longest_segment, plan_.workers);
    const u64 bytes = goal.reducer != nullptr ? goal.reducer->needs(goal.piece).bytes : 0;
    Bookmarker* const bookmarker = chunk.bookmarker;
    const std::string name = bookmarker != nullptr ? name_of(grid, goal.piece, bytes) : "";
    Interim done;
    if (bookmarker != nullptr && bookmarker->marks.contains(name)) {
      done = serialization::unpack<Interim>(bookmarker->marks.at(name));
      if (done.cells.size() != bytes) serialization::refuse();
    }

    batches_->start_chunk(goal);
    const u64 deepest = plan_.deepest();
    for (Stopwatch unmarked; done.segments < grid.segments();) {
      const Range segments = Range{done.segments, grid.segments() - 1}.first(plan_.batch_segments);
      const u128 greatest = tables_.members.greatest_at(grid.last_index(segments.stop));
      const u64 root = wide_square_root(greatest);
      done.count +=
          batches_->sieve({grid, segments, std::min(root, deepest), root > deepest, greatest});
      done.segments = segments.stop + 1;
      if (bookmarker != nullptr && unmarked.seconds() >= plan_.seconds_between_bookmarks) {
        done.cells.resize(bytes);
        if (bytes != 0) batches_->merge_into(done.cells);
        bookmarker->marks[name] = serialization::pack(done);
        bookmarker->keep(bookmarker->marks);
        unmarked = {};
      }
      // No index is done before all classes are, so a share of the chunk stands for the work.
      const double share = static_cast<double>(done.segments) / grid.segments();
      if (share < 1 && chunk.progress)
        chunk.progress(chunk.range.first(static_cast<u64>(share * chunk.range.width()) + 1));
    }
    return done;
  }

  // All that the results of a grid's first segments depend on, within one job.
  std::string name_of(const ClassGrid& grid, Range piece, u64 bytes) const {
    std::string name = fmt::format("{} {} {} {} into {} {} {}", grid.chunk.start, grid.chunk.stop,
                                   grid.modulus, grid.length, piece.start, piece.stop, bytes);
    for (const auto [first, stride] : tables_.members)
      name += fmt::format(" {}+{}i", first, stride);
    return name;
  }

  Plan plan_;
  SieveTables tables_;
  std::unique_ptr<Batches> batches_;
  Numbering numbering_;
  bool has_repeats_;
};

std::vector<SmallRoots> group_small_roots(const Members& members, const Plan& plan, u64 modulus) {
  std::vector<SmallRoots> groups;
  for (const u32 prime : seed_primes({plan.wheel_limit + 1, plan.table_limit})) {
    const std::vector<u32> roots = roots_modulo(prime, members);
    if (roots.empty()) continue;
    if (groups.empty() || groups.back().period * prime > plan.longest_period) groups.emplace_back();
    groups.back().period *= prime;
    const u32 inverse = modular_inverse(modulus % prime, prime);
    for (const u32 root : roots) groups.back().multiples.push_back({prime, root * inverse % prime});
  }
  return groups;
}

}  // namespace

PatternWheel::PatternWheel(const Members& members, u32 largest_prime) {
  for (const u32 prime : seed_primes({0, largest_prime})) {
    u64 roots = 0;
    for (const u32 root : roots_modulo(prime, members)) roots |= u64{1} << root;
    if (roots == 0) continue;

    // No division is left in the inner loop, which may run millions of times.
    std::vector<u8> remainders(residues.size());
    std::ranges::transform(residues, remainders.begin(),
                           [&](u64 residue) { return residue % prime; });
    std::vector<u64> longer;
    longer.reserve(residues.size() * (prime - count_ones(roots)));
    for (u64 turn = 0; turn < modulus * prime; turn += modulus) {
      const u64 ruled_out = roots >> turn % prime | roots << (prime - turn % prime);
      for (std::size_t i = 0; i < residues.size(); ++i) {
        if ((ruled_out >> remainders[i] & 1) == 0) longer.push_back(turn + residues[i]);
      }
    }
    residues = std::move(longer);
    modulus *= prime;
  }
}

SieveTables::SieveTables(Members distinct_members, const Plan& plan)
    : members(std::move(distinct_members)),
      wheel(members, plan.wheel_limit),
      small_roots(group_small_roots(members, plan, wheel.modulus)) {}

std::unique_ptr<IndexSieve> make_wheel_sieve(const Engine& engine, const Indexing& indexing,
                                             const Plan& plan, std::span<const u8> table) {
  return std::make_unique<WheelSieve>(engine, indexing, plan, table);
}

}  // namespace warpsieve::patterns
