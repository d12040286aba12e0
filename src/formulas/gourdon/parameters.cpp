// A larger y shortens the sieves, but makes more hard leaves and longer lists.
#include "formulas/gourdon/gourdon.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formulas/gourdon/workers.hpp"
#include "platform/limits.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::gourdon {
namespace {

// With fewer lists than this, more slabs are the better way to save memory.
u32 good_lists(const Engine& engine) { return engine.gpu ? 5 : 2; }

// Each slab sieves with the smallest primes again. With more slabs than this, that costs more than
// a smaller y does.
u64 most_slabs(u64 y) { return 1 + square_root(y) / 1200; }

// The best α = y / x^(1/3), as measured. The CPU's is a little less, which saves a third of the
// memory for a tenth of the time.
double best_alpha(u128 x, bool is_gpu) {
  const double digits = std::log10(static_cast<double>(x));
  return is_gpu ? 84 * std::pow(digits / 18, 5.7) : 40 * std::pow(digits / 18, digits < 18 ? 3 : 5);
}

Parameters with_y(u128 x, double wanted) {
  const u64 least = least_y(x);
  Parameters parameters{x};
  for (auto y = std::min({static_cast<u64>(wanted), integer_root(x, 2), kMostZ});; y -= y / 16) {
    parameters.y = parameters.z = std::max(y, least);
    if (y <= least || are_valid(parameters)) return parameters;
  }
}

// Up to 1e27, the least y has short lists anyway.
Parameters smallest_parameters(u128 x) {
  Parameters least = with_y(x, 0);
  if (const u64 cube_root = integer_root(x, 3); least.y > 2 * cube_root + 19) {
    least.hard_slab_width = round_up(least.y / most_slabs(least.y), 2U);
    least.easy_slab_width = round_up(cube_root, 2U);
  }
  return least;
}

u64 usable_host_bytes(const Engine& engine, u64 least, u64 wanted) {
  require_within_cap(least, engine.memory_cap);
  // Asking the system takes longer than a small count.
  constexpr u64 kSurelyFree = 32 * kMiB;
  const u64 free = std::max(least, wanted) < kSurelyFree ? kSurelyFree : spare_host_bytes();
  if (least > free) {
    throw MachineError(fmt::format("this count needs {} MiB of memory, and only {} MiB are free",
                                   divide_up(least, kMiB), free / kMiB));
  }
  return std::min(free, engine.memory_cap.value_or(kMaxU64));
}

u64 usable_bytes(const Engine& engine, u64 least, u64 wanted) {
  return engine.gpu ? usable_gpu_bytes(*engine.gpu, least)
                    : usable_host_bytes(engine, least, wanted);
}

MemoryNeeds engine_needs(const Engine& engine, const Parameters& parameters, const Weight& weight,
                         u32 lists) {
  return engine.gpu ? gpu_needs(parameters, weight, lists)
                    : cpu_needs(parameters, weight, lists, engine.threads);
}

// Sets a width to that of as few slabs as fit. Returns false if no number does.
bool cut_into_slabs(u64 y, u64& width, u64 least_width, const std::function<bool()>& fits) {
  for (u64 slabs = divide_up(y, kWidestSlab); slabs <= most_slabs(y); slabs += 1 + slabs / 16) {
    width = slabs == 1 ? kWidestSlab : round_up(divide_up(y, slabs), 2U);
    if (width >= least_width && fits()) return true;
  }
  return false;
}

bool fit_slabs(Parameters& own, const Engine& engine, const Weight& weight, u64 usable) {
  const auto fits_hard = [&] {
    const u64 tasks = engine.gpu ? gpu_task_bytes(own, weight, *engine.gpu) : 0;
    return engine_needs(engine, own, weight, good_lists(engine)).hard <=
           usable - std::min(tasks, usable / kMostShareOfTasks);
  };
  const auto fits_rest = [&] { return engine_needs(engine, own, weight, 1).rest <= usable; };
  return cut_into_slabs(own.y, own.hard_slab_width, 0, fits_hard) &&
         cut_into_slabs(own.y, own.easy_slab_width, integer_root(own.x, 3), fits_rest);
}

// The work grows as x^(2/3) / ln² x. This is 1 at 1e18.
double relative_work(u128 x) {
  const double real = std::max(static_cast<double>(x), 1e3);
  return std::pow(real / 1e18, 2.0 / 3) * std::pow(18 / std::log10(real), 2);
}

}  // namespace

Parameters choose_parameters(u128 x, const Engine& engine, const Weight& asked, double share) {
  const Weight weight = asked.reduced();
  const auto bytes = [&](const Parameters& parameters, u32 lists) {
    return engine_needs(engine, parameters, weight, lists).most();
  };
  const Parameters least = smallest_parameters(x);
  const double wanted = best_alpha(x, engine.gpu != nullptr) * std::cbrt(static_cast<double>(x));
  Parameters best =
      with_y(x, std::min<double>(wanted, weight == Weight{} ? kMostZ : kMostWeightedY));
  const u64 usable = usable_bytes(engine, bytes(least, 1), bytes(best, good_lists(engine)));
  while (best.y > least.y && !fit_slabs(best, engine, weight, usable))
    best = with_y(x, 0.95 * best.y);
  if (best.y == least.y) best = least;
  if (share == 1) return best;
  // Where y cannot fall, a larger one is still another route.
  best.y = best.z = with_y(x, best.y > least.y ? share * best.y : best.y + 1.0).y;
  return best;
}

bool can_share_lists(const Parameters& parameters, const Engine& engine, const Weight& weight) {
  // The lists of two phases stay beside the third, which does not know of them.
  const u64 wanted =
      4 * engine_needs(engine, parameters, weight.reduced(), kMostCompositeLists).most();
  return !engine.memory_cap && wanted <= usable_bytes(engine, 0, wanted);
}

double cpu_seconds(u128 x, u32 threads, const Weight& weight) {
  return 1e-3 + 45 * relative_cost(weight) * relative_work(x) / threads;
}

double gpu_seconds(u128 x, const Weight& weight) {
  return 3e-3 + 0.031 * relative_cost(weight) * relative_work(x);
}

}  // namespace warpsieve::gourdon
