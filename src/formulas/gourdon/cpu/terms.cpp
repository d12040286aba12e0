#include "formulas/gourdon/cpu/terms.hpp"

#include "formulas/gourdon/math/weighted_terms.hpp"
#include "platform/threads.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::gourdon {
namespace {

// More lists would save a few percent of the time, and take a third more memory.
constexpr u32 kUsualLists = 2;

ListFloors floors_within_cap(const TermWork& work, const Engine& engine) {
  const auto bytes = [&](u32 lists) {
    return cpu_needs(work.plan.parameters, work.weight(), lists, engine.threads).most();
  };
  require_within_cap(bytes(1), engine.memory_cap);
  const u32 fitting = bytes(kUsualLists) <= engine.memory_cap.value_or(kMaxU64) ? kUsualLists : 1;
  return choose_floors(work.plan, work.tuning.composite_lists.value_or(fitting));
}

// Calls `add(index, cube_root_primes)` for the primes of a tile in (low, high].
template <class Add>
void for_each_constant(const Plan& plan, const PrimeList& primes, u64 low, u64 high, Add add) {
  const u32 cube_root_primes = primes.rank_of_any(plan.cube_root);
  const u32 end = primes.rank_of_any(high);
  for (u32 i = primes.first_above(low); i < end; ++i) add(i, cube_root_primes);
}

}  // namespace

HostPrimes::HostPrimes(const TermWork& work, std::shared_ptr<const HostLists> lists, u64 limit)
    : list{lists->tables().primes}, lists_(std::move(lists)) {
  list.slab.last = limit;
  if (work.weighted == nullptr) return;
  running_ = std::make_shared<Pages>(running_bytes(work.weight(), list.slab.width()));
  list.running = running_->data();
  with_weighting(work.weight(), [&]<class W>() {
    const RunningWeights<W> running{work.weighted->classes(), list};
    for (u32 i = 0, end = list.rank(limit); i < end; ++i) {
      for (u32 own = 0; own < running.classes.size; ++own)
        running.at(i + 1, own) = running.at(i, own) + running.weight_of(list.numbers[i], own);
    }
  });
}

EasyLists::EasyLists(const TermWork& work, u32 threads)
    : runs(work, work.run_slab(), threads),
      primes(work.plan.slab.after == 0 ? runs : HostPrimes(work, work.cube_root_slab(), threads)),
      easy_primes(std::max(primes.list.rank(work.plan.cube_root), kTinyPrimes)) {
  parallel_for(easy_primes.size(), 4096, threads, [&, own = tile()](u64 i) {
    if (i >= kTinyPrimes) easy_primes[i] = easy_prime_of(i, work.plan.parameters, own);
  });
}

std::span<const EasyPrime> EasyLists::within(const Plan& plan, const Interval& interval) const {
  const Range wanted = plan.easy_primes_within(interval);
  return {easy_primes.begin() + primes.list.rank(wanted.start),
          easy_primes.begin() + primes.list.rank(wanted.stop)};
}

HardLists::HardLists(const TermWork& work, const Engine& engine, u32 threads)
    : floors(floors_within_cap(work, engine)),
      lists(work.lists<HostLists>(nullptr, work.plan.slab, floors, threads)),
      primes(work.plan.hard_primes(floors)) {
  const u64 limit = work.plan.last_cofactor;
  cofactors = work.plan.slab.after == 0 ? HostPrimes(work, lists, limit)
                                        : HostPrimes(work, {0, limit}, threads);
}

void add_constants(const TermWork& work, const EasyTile& tile, u64 low, u64 high, LeafSum& total) {
  for_each_constant(work.plan, tile.primes, low, high, [&](u32 index, u32 cube_root_primes) {
    total.sum += constant_of(index, work.plan.parameters, tile, cube_root_primes);
  });
}

void add_constants(const TermWork& work, const EasyTile& tile, u64 low, u64 high,
                   WeightedSum& total) {
  const Classes& classes = work.weighted->classes();
  total.sum.resize(classes.size);
  with_weighting(work.weight(), [&]<class W>() {
    for_each_constant(work.plan, tile.primes, low, high, [&](u32 index, u32 cube_root_primes) {
      for (u32 own = 0; own < classes.size; ++own) {
        total.sum[own] += resized<WideSum>(weighted_constant<W>(index, work.plan.parameters, tile,
                                                                cube_root_primes, classes, own));
      }
    });
  });
}

MemoryNeeds cpu_needs(const Parameters& parameters, const Weight& weight, u32 composite_lists,
                      u32 threads) {
  const u64 root = integer_root(parameters.x, 2);
  const u64 sieving_primes = prime_count_bound(square_root(root));
  // A thread has segments, and counts for each stage of the tasks that wait to be merged.
  u64 hard = hard_list_bytes(parameters, weight, composite_lists) +
             threads * (64 * kKiB + 64 * sieving_primes) + 64 * sieving_primes + 256 * kKiB;
  const u64 easy =
      easy_list_bytes(parameters, weight) + threads * (256 * kKiB) + 20 * sieving_primes + kMiB;
  u64 p2 = threads * std::min(5 * kMiB / 4, 256 * kKiB + root / 16) +
           40 * prime_count_bound(square_root(static_cast<u64>(parameters.x / parameters.y))) +
           kMiB;
  if (weight == Weight{}) return {hard, std::max(easy, p2)};

  const u64 sum_bytes =
      2 * sizeof(WideSum) * count_classes(weight.modulus) * most_stages(parameters);
  hard += 3 * sum_bytes + threads * (sieving_primes * part_bytes(weight) + 3 * sum_bytes);
  p2 += threads * std::min(kMiB, root / 16);
  return {hard + kMiB, std::max(easy, p2) + kMiB};
}

}  // namespace warpsieve::gourdon
