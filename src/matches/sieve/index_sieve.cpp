// A sieve would cross off a member that is one of its own primes. So the first indices are left to
// a shallower sieve, whose first indices are left to another, until so few remain that they are
// tested.
#include "matches/sieve/index_sieve.hpp"

#include "matches/sieve/lookup.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::patterns {
namespace {

constexpr u32 kDepthRatioOfStages = 16;

struct Route {
  u64 depth = 0;  // it serves the indices at which all members are above this
  double seconds = 0;
  std::function<std::unique_ptr<IndexSieve>(Range indices)> make;
};

Route choose_route(const Engine& engine, const Members& members, Range indices, Usage usage,
                   u64 most_depth) {
  if (indices.width() <= Indexing::kFewIndices || most_depth < kLeastDepth)
    return {0, 0, [=](Range /*own*/) { return make_tester(engine, members); }};

  Route lookup{kLargestLookupWheelPrime, 0,
               [=](Range own) { return make_lookup(engine, members, own); }};
  if (!engine.cpu && !engine.gpu) return lookup;

  const Machine machine = engine.gpu ? gpu_machine(engine) : cpu_machine(engine);
  const Plan plan = plan_sieve(members, indices, usage, machine, most_depth);
  if (engine.cpu && most_depth == kMaxU64) {
    lookup.seconds = lookup_seconds(engine, members, indices, usage);
    if (lookup.seconds < plan.seconds) return lookup;
  }
  return {plan.least_member() - 1, plan.seconds,
          [=](Range /*own*/) { return make_wheel_sieve(engine, members, plan); }};
}

class Stages final : public IndexSieve {
 public:
  Stages(Engine engine, const Members& members, Range indices, Usage usage) {
    u64 most_depth = kMaxU64;
    for (std::optional<Range> rest = indices; rest;) {
      const Route route = choose_route(engine, members, *rest, usage, most_depth);
      const std::optional<Range> head = members.up_to(route.depth, *rest);
      if (const std::optional<Range> own = head ? rest->after(*head) : rest)
        stages_.insert(stages_.begin(), {*own, route});
      rest = head;
      most_depth = route.depth / kDepthRatioOfStages;
      // The earlier stages are too short to repay a launch.
      if (engine.gpu) engine = cpu::make_engine(engine.threads, engine.memory_cap);
    }
    sieve_of(stages_.back());  // so that a lack of memory shows before any work
  }

  void list(const Stretch& indices, const NumberSink& sink) override {
    for_each_part(indices, [&](IndexSieve& sieve, const Stretch& own) { sieve.list(own, sink); });
  }

  u64 count(const Stretch& indices) override {
    u64 total = 0;
    for_each_part(indices,
                  [&](IndexSieve& sieve, const Stretch& own) { total += sieve.count(own); });
    return total;
  }

  void add_to(const IndexTally& tally, const Stretch& indices) override {
    for_each_part(indices,
                  [&](IndexSieve& sieve, const Stretch& own) { sieve.add_to(tally, own); });
  }

  double chunk_width() const override { return stages_.back().sieve->chunk_width(); }

 private:
  struct Stage {
    Range indices;
    Route route;
    std::shared_ptr<IndexSieve> sieve;
  };

  static IndexSieve& sieve_of(Stage& stage) {
    if (!stage.sieve) stage.sieve = stage.route.make(stage.indices);
    return *stage.sieve;
  }

  template <class Visit>
  void for_each_part(const Stretch& indices, Visit visit) {
    for (Stage& stage : stages_) {
      if (const std::optional<Range> own = stage.indices.overlap(indices.range))
        visit(sieve_of(stage), Stretch{*own, indices.progress, indices.bookmarker});
    }
  }

  std::vector<Stage> stages_;
};

}  // namespace

std::unique_ptr<IndexSieve> make_index_sieve(const Engine& engine, const Members& members,
                                             Range indices, Usage usage) {
  return std::make_unique<Stages>(engine, members.distinct(), indices, usage);
}

double estimated_seconds(const Engine& engine, const Members& members, Range indices, Usage usage) {
  return choose_route(engine, members.distinct(), indices, usage, kMaxU64).seconds;
}

}  // namespace warpsieve::patterns
