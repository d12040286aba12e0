#include "matches/sieve/index_sieve.hpp"

#include <fmt/format.h>

#include "matches/sieve/wheel_sieve.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::patterns {
namespace {

// A sieve would cross off a member that is one of its own primes. So the first indices are left to
// a shallower sieve, whose first indices are left to another, until so few remain that they are
// tested.
constexpr u32 kDepthRatio = 16;

IndexPlan plan_within(const Engine& engine, const Indexing& indexing, const Usage& usage,
                      u64 most_depth) {
  if (indexing.indices.width() <= Indexing::kFewIndices || most_depth < kLeastDepth) {
    return {indexing, usage, "tests of each member",
            0,        0,     [=](Range /*own*/) { return make_tester(engine, indexing); }};
  }
  IndexPlan lookup{
      indexing, usage, "lookup of each member", 0, kLargestLookupWheelPrime, [=](Range own) {
        return make_lookup(engine, indexing, own);
      }};
  if (!engine.cpu && !engine.gpu) return lookup;

  const Members members = indexing.members.distinct();
  const Machine machine = engine.gpu ? gpu_machine(engine) : cpu_machine(engine);
  const Plan plan = plan_sieve(members, indexing.indices, usage, machine, most_depth);
  if (engine.cpu && most_depth == kMaxU64) {
    lookup.seconds = lookup_seconds(engine, members, indexing.indices, usage);
    if (lookup.seconds < plan.seconds) return lookup;
  }
  const bool has_tests =
      plan.deepest() < wide_square_root(members.greatest_at(indexing.indices.stop));
  return {indexing,
          usage,
          fmt::format("pattern sieve to {}{}", plan.deepest(), has_tests ? ", and tests" : ""),
          plan.seconds,
          plan.least_member() - 1,
          [=](Range /*own*/) { return make_wheel_sieve(engine, indexing, plan, usage.table); }};
}

// All the sieves of one pattern, from the shallowest to the deepest.
class PatternSieves {
 public:
  PatternSieves(Engine engine, IndexPlan plan) : indexing_(plan.indexing) {
    for (;;) {
      Indexing rest = plan.indexing;
      const std::optional<Range> head = rest.members.up_to(plan.depth, rest.indices);
      if (const std::optional<Range> own = head ? rest.indices.after(*head) : rest.indices)
        parts_.insert(parts_.begin(), {*own, plan.start});
      if (!head) break;
      // The shallower ones are too short to repay a launch.
      if (engine.gpu) engine = cpu::make_engine(engine.threads, engine.memory_cap);
      rest.indices = *head;
      plan = plan_within(engine, rest, plan.usage, plan.depth / kDepthRatio);
    }
    parts_.back().get();  // so that a lack of memory shows before any work
  }

  // Calls `visit(sieve, indices)` for each that has some of the window's indices.
  template <class Visit>
  void for_each(const Stretch& starts, Visit visit) {
    const std::optional<Range> indices = indexing_.indices_in(starts.range);
    for (Part& part : parts_) {
      if (const std::optional<Range> own = indices ? part.indices.overlap(*indices) : std::nullopt)
        visit(part.get(), Stretch{*own, starts.progress, starts.bookmarker});
    }
  }

  // In the window's indices, or 0 if there are too few to matter.
  double chunk_width() const {
    if (indexing_.indices.width() <= Indexing::kFewIndices) return 0;
    return parts_.back().sieve->chunk_width() * static_cast<double>(indexing_.numbering.step);
  }

  u64 start_at(u64 index) const { return indexing_.numbering.at(index); }

 private:
  struct Part {
    Range indices;
    std::function<std::unique_ptr<IndexSieve>(Range indices)> start;
    std::shared_ptr<IndexSieve> sieve;

    IndexSieve& get() { return *(sieve ? sieve : sieve = start(indices)); }
  };

  Indexing indexing_;
  std::vector<Part> parts_;
};

class SievedMatches final : public Matches {
 public:
  SievedMatches(const Engine& engine, const Window& window, const std::vector<IndexPlan>& plans)
      : Matches(window), threads_(engine.threads) {
    for (const IndexPlan& plan : plans)
      chunk_width_ = std::max(chunk_width_, patterns_.emplace_back(engine, plan).chunk_width());
    if (chunk_width_ == 0) chunk_width_ = 0x1p64;
  }

  bool gives_bits() const override { return false; }
  double chunk_width() const override { return chunk_width_; }

 private:
  auto chunks_within(const Limit& limit) const {
    return [this, &limit](Range rest) {
      rest = within(limit)(rest);
      return chunk_width_ < rest.width() ? rest.first(static_cast<u64>(chunk_width_)) : rest;
    };
  }

  void expect(const Stretch& starts) {
    for (PatternSieves& pattern : patterns_)
      pattern.for_each(starts,
                       [](IndexSieve& sieve, const Stretch& own) { sieve.expect(own.range); });
  }

  // The patterns take a piece in turn, and each stands for a share of it in the progress.
  template <class Visit>
  void for_each_sieve(Range piece, const Stretch& all, Visit visit) {
    for (std::size_t turn = 0; turn < patterns_.size(); ++turn) {
      const auto report = [&](Range done) {
        if (!all.progress) return;
        const u64 own = patterns_[turn].start_at(done.stop) - piece.start;
        const double before = turn * piece.width() / patterns_.size();
        const u128 reached = static_cast<u128>(before) + own / patterns_.size();
        all.progress(piece.first(static_cast<u64>(std::min<u128>(reached + 1, kMaxU64))));
      };
      patterns_[turn].for_each({piece, report, all.bookmarker}, visit);
    }
  }

  void count_starts(const Stretch& starts, const Limit& limit, const CountSink& sink) override {
    expect(starts);
    for_each_piece(starts.range, chunks_within(limit), [&](Range piece) {
      u64 count = 0;
      for_each_sieve(piece, starts,
                     [&](IndexSieve& sieve, const Stretch& own) { count += sieve.count(own); });
      sink(piece, count);
    });
  }

  void list_starts(const Stretch& starts, const ListSink& sink) override {
    expect(starts);
    if (patterns_.size() == 1) {
      return for_each_sieve(starts.range, starts,
                            [&](IndexSieve& sieve, const Stretch& own) { sieve.list(own, sink); });
    }
    const Limit no_limit;
    std::vector<u64> merged;
    const ListSink append{
        [&](std::span<const u64> more) { merged.insert(merged.end(), more.begin(), more.end()); }};
    for_each_piece(starts.range, chunks_within(no_limit), [&](Range piece) {
      for_each_sieve(piece, starts, [&](IndexSieve& sieve, const Stretch& own) {
        const auto earlier = std::ssize(merged);
        sieve.list(own, append);
        std::inplace_merge(merged.begin(), merged.begin() + earlier, merged.end());
      });
      if (!merged.empty()) sink.on_host(merged);
      merged.clear();
    });
  }

  void reduce_starts(const Stretch& starts, const AnyReducer& reducer) override {
    expect(starts);
    if (reducer.needs_order) return reduce_lists(starts, reducer, threads_);
    for_each_piece(starts.range, chunks_within(reducer.limit), [&](Range piece) {
      files::Bytes cells(reducer.needs(piece).bytes);
      for_each_sieve(piece, starts, [&](IndexSieve& sieve, const Stretch& own) {
        sieve.reduce(own, reducer, piece, cells);
      });
      reducer.take({piece}, cells.data());
    });
  }

  u32 threads_;
  double chunk_width_ = 0;
  std::vector<PatternSieves> patterns_;
};

}  // namespace

u64 IndexSieve::count(const Stretch& indices) {
  u64 total = 0;
  list(indices, {[&](std::span<const u64> found) { total += found.size(); }});
  return total;
}

void IndexSieve::reduce(const Stretch& indices, const AnyReducer& reducer, Range piece,
                        files::Bytes& cells) {
  HostReduction reduction(reducer, piece, 1);
  list(indices, {[&](std::span<const u64> found) { reduction.add(found); }});
  reduction.merge_into(cells);
}

IndexPlan plan_indices(const Engine& engine, const Indexing& indexing, Usage usage) {
  usage.widest_stretch /= static_cast<double>(indexing.numbering.step);
  return plan_within(engine, indexing, usage, kMaxU64);
}

std::unique_ptr<Matches> start_sieved_matches(const Engine& engine, const Window& window,
                                              const std::vector<IndexPlan>& plans) {
  return std::make_unique<SievedMatches>(engine, window, plans);
}

}  // namespace warpsieve::patterns
