// The GPU's workers for each term.
#include "formulas/gourdon/workers.hpp"

#include <cmath>

#include "formulas/gourdon/gpu/device_tiles.hpp"
#include "formulas/gourdon/gpu/easy_term.hpp"
#include "formulas/gourdon/gpu/hard_term.hpp"
#include "formulas/gourdon/gpu/p2_term.hpp"

namespace warpsieve::gourdon {
namespace {

using namespace on_gpu;

constexpr double kLaunchSeconds = 0.02;  // of the plain count

// Small tasks repeat their set-up, and large ones keep a phase waiting for its slowest. The best
// size therefore grows with the root of the work.
double balanced_hard_task(const TermWork& work, const gpu::DeviceLimits& limits) {
  return 92 * std::sqrt(work.profile.total() / limits.multiprocessors);
}

// A weighted launch is longer than a plain one, except on a small GPU, which may drive a display.
// A second route has narrower segments, divides in 128 bits, and takes no batch all at once.
Tuning tuning_for(const TermWork& work, const gpu::Context& context) {
  Tuning tuning = work.tuning;
  const double speed = context.limits.multiprocessor_speed;
  const double shortened = speed * std::clamp(2 * context.limits.speed(),
                                              1 / std::sqrt(relative_cost(work.weight())), 1.0);
  tuning.launch_weight *= shortened;
  tuning.most_easy_task *= speed;
  tuning.most_hard_task =
      std::min(tuning.most_hard_task * shortened,
               std::max(balanced_hard_task(work, context.limits), tuning.least_hard_task));
  tuning.least_easy_task *= speed;
  tuning.least_hard_task = std::min(tuning.least_hard_task, tuning.most_hard_task);
  if (!context.is_second_route) return tuning;
  for (u32* const width : {&tuning.gpu_easy_width, &tuning.hard_width})
    *width = static_cast<u32>(round_up(*width / 4 * 3, kWordWidth));
  tuning.most_narrow_divisor = 0;
  tuning.most_sparse_leaves = 0;
  return tuning;
}

// A worker that keeps `term`, and calls its sum() for each unit. An efficient unit is one launch,
// or one tile.
template <class Sum, class Leaves>
Worker<Sum> worker_for(const TermWork& work, gpu::Context& context) {
  context.select();
  const auto tuning = std::make_shared<const Tuning>(tuning_for(work, context));
  const TermWork own{work.term,    work.plan,     work.profile, *tuning,
                     work.workers, work.weighted, work.shared};
  const double launch = tuning->launch_weight * context.limits.multiprocessors;
  const double efficient = work.term == Term::kTiles ? work.profile.weight({1, 1}) : launch;
  return {[tuning, term = std::make_shared<Leaves>(own, context), &context](const WorkUnit& unit) {
            context.select();
            return term->sum(unit);
          },
          efficient,
          {},
          kLaunchSeconds * std::sqrt(relative_cost(work.weight())) * (efficient / launch)};
}

}  // namespace

template <class Sum>
Worker<Sum> start_on_gpu(const TermWork& work, gpu::Context& context) {
  if (work.term == Term::kEasy) return worker_for<Sum, EasyTerm<Sum>>(work, context);
  if (work.term == Term::kTiles)
    return worker_for<Sum, TileTerm<Sum, DeviceTiles<Sum>>>(work, context);
  if (work.term == Term::kHard) return worker_for<Sum, HardTerm<Sum>>(work, context);
  return worker_for<Sum, P2Term<Sum>>(work, context);
}
template Worker<LeafSum> start_on_gpu(const TermWork& work, gpu::Context& context);
template Worker<WeightedSum> start_on_gpu(const TermWork& work, gpu::Context& context);

MemoryNeeds gpu_needs(const Parameters& parameters, const Weight& weight, u32 composite_lists) {
  // The sieve's least slots and its primes. Beyond this place it also lists hits.
  constexpr u64 kLastPlaceWithoutHits = 2'000'000'000'000;
  const auto top = static_cast<u64>(parameters.x / parameters.y);
  const u64 sieve =
      (top > kLastPlaceWithoutHits ? 96 : 32) * kMiB + 24 * prime_count_bound(square_root(top));
  return {
      hard_list_bytes(parameters, weight, composite_lists) + least_hard_bytes(parameters, weight),
      sieve + weight_bytes(weight) +
          std::max(easy_list_bytes(parameters, weight), p2_gpu_bytes(parameters, 0))};
}

u64 gpu_task_bytes(const Parameters& parameters, const Weight& weight,
                   const gpu::Context& context) {
  return u64{2} * gpu::kHardTasksPerMultiprocessor * context.limits.multiprocessors *
         bytes_per_task(weight, most_stages(parameters));
}

u64 usable_gpu_bytes(const gpu::Context& context, u64 least) {
  context.select();
  return context.usable_bytes(least, context.kept_bytes());
}

}  // namespace warpsieve::gourdon
