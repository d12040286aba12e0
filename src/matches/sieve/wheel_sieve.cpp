#include "matches/sieve/wheel_sieve.hpp"

#include <fmt/format.h>

#include "matches/sieve/spread_sort.hpp"
#include "platform/serialization.hpp"
#include "platform/stopwatch.hpp"

namespace warpsieve::patterns {
namespace {

// What the first segments of a chunk have given.
struct Interim {
  u64 segments = 0;
  u64 count = 0;
  std::vector<WideSum> totals;

  void serialize(auto& archive) { archive(segments, count, totals); }
};

class WheelSieve final : public IndexSieve {
 public:
  WheelSieve(const Engine& engine, const Members& members, const Plan& plan)
      : plan_(plan),
        threads_(engine.threads),
        tables_(members, plan),
        sieve_batch_((engine.gpu ? start_on_gpu : start_on_cpu)(engine, tables_, plan)) {}

  void list(const Stretch& indices, const NumberSink& sink) override {
    for_each_chunk(indices, [&](const Stretch& chunk) {
      found_.clear();
      sieve(chunk, &found_);
      sort_spread(chunk.range, found_, scratch_, threads_);
      if (!found_.empty()) sink(found_);
    });
  }

  u64 count(const Stretch& indices) override {
    u64 total = 0;
    for_each_chunk(indices, [&](const Stretch& chunk) { total += sieve(chunk, nullptr); });
    return total;
  }

  void add_to(const IndexTally& tally, const Stretch& indices) override {
    for_each_chunk(indices, [&](const Stretch& chunk) { sieve(chunk, nullptr, &tally); });
  }

  double chunk_width() const override { return static_cast<double>(plan_.chunk_width); }

 private:
  template <class Visit>
  void for_each_chunk(const Stretch& indices, Visit visit) const {
    for (std::optional<Range> rest = indices.range; rest;) {
      const Range chunk = rest->first(plan_.chunk_width);
      visit(Stretch{chunk, indices.progress, indices.bookmarker});
      if (indices.progress) indices.progress(chunk);
      rest = rest->after(chunk);
    }
  }

  u64 sieve(const Stretch& chunk, std::vector<u64>* found, const IndexTally* tally = nullptr) {
    const ClassGrid grid =
        ClassGrid::covering(chunk.range, tables_.wheel.modulus, tables_.wheel.residues.size(),
                            plan_.longest_segment, plan_.workers);
    Bookmarker* const bookmarker = found == nullptr ? chunk.bookmarker : nullptr;
    const std::string name = bookmarker != nullptr ? name_of(grid, tally) : "";
    Interim done{.totals = std::vector<WideSum>(tally != nullptr ? tally->totals.size() : 0)};
    if (bookmarker != nullptr && bookmarker->marks.contains(name)) {
      const std::size_t bins = done.totals.size();
      done = serialization::unpack<Interim>(bookmarker->marks.at(name));
      if (done.totals.size() != bins) serialization::refuse();
    }
    std::optional<IndexTally> own;
    if (tally != nullptr) own.emplace(*tally).totals = done.totals;

    const u64 deepest = plan_.deepest();
    for (Stopwatch unmarked; done.segments < grid.segments();) {
      const Range segments = Range{done.segments, grid.segments() - 1}.first(plan_.batch_segments);
      const u128 greatest = tables_.members.greatest_at(grid.last_index(segments.stop));
      const u64 root = wide_square_root(greatest);
      done.count += sieve_batch_({grid, segments, std::min(root, deepest), root > deepest, greatest,
                                  own ? &*own : nullptr},
                                 found);
      done.segments = segments.stop + 1;
      if (bookmarker != nullptr && unmarked.seconds() >= plan_.seconds_between_bookmarks) {
        bookmarker->marks[name] = serialization::pack(done);
        bookmarker->keep(bookmarker->marks);
        unmarked = {};
      }
      // No index is done before all classes are, so a share of the chunk stands for the work.
      const double share = static_cast<double>(done.segments) / grid.segments();
      if (share < 1 && chunk.progress)
        chunk.progress(chunk.range.first(static_cast<u64>(share * chunk.range.width()) + 1));
    }
    for (std::size_t bin = 0; bin < done.totals.size(); ++bin)
      tally->totals[bin] += done.totals[bin];
    return done.count;
  }

  // All that the results of a grid's first segments depend on.
  std::string name_of(const ClassGrid& grid, const IndexTally* tally) const {
    std::string name =
        fmt::format("{} {} {} {}", grid.chunk.start, grid.chunk.stop, grid.modulus, grid.length);
    for (const auto [first, stride] : tables_.members)
      name += fmt::format(" {}+{}i", first, stride);
    if (tally == nullptr) return name;
    return fmt::format("{} into {} from {}", name, tally->totals.size(), tally->bins.first_end);
  }

  Plan plan_;
  u32 threads_;
  SieveTables tables_;
  BatchSieve sieve_batch_;
  std::vector<u64> found_;
  std::vector<u64> scratch_;
};

}  // namespace

std::unique_ptr<IndexSieve> make_wheel_sieve(const Engine& engine, const Members& members,
                                             const Plan& plan) {
  return std::make_unique<WheelSieve>(engine, members, plan);
}

}  // namespace warpsieve::patterns
