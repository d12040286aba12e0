#include "formulas/mertens/mertens.hpp"

#include <mpfr.h>

#include "formulas/mertens/processor.hpp"
#include "formulas/mertens/worker.hpp"
#include "math/big.hpp"
#include "math/mpfr_cache.hpp"
#include "math/seed_primes.hpp"
#include "platform/limits.hpp"
#include "sieve/memory_cap.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve::mertens {
namespace {

// To save memory, u grows to at most this many times its best value.
constexpr u64 kMostGrowth = 16;

// What starting one x takes.
constexpr double kCpuStartSeconds = 1e-4;
constexpr double kGpuStartSeconds = 6e-3;

// The list of quotients leaves at least as much to the chunk and its sieve.
u64 bytes_for(const Parameters& parameters) {
  const u64 list = Plan(parameters).most_quotients() * kBytesPerQuotient;
  return list +
         std::max(list, least_working_bytes(sums_divisors(parameters.function) ? 0 : parameters.u));
}

// ⌊numerator π^power / denominator⌋ to within 1, where the power is 2 or -2.
Big times_pi(const Big& numerator, int power, u32 denominator) {
  free_mpfr_cache_with_thread();
  mpfr_t value;
  mpfr_init2(value, 256);
  mpfr_const_pi(value, MPFR_RNDN);
  mpfr_pow_si(value, value, power, MPFR_RNDN);
  mpfr_mul_z(value, value, numerator.get_mpz_t(), MPFR_RNDN);
  mpfr_div_ui(value, value, denominator, MPFR_RNDN);
  Big result;
  mpfr_get_z(result.get_mpz_t(), value, MPFR_RNDD);
  mpfr_clear(value);
  return result;
}

// Each sum has a main term, and a proved bound on its error that is far below 2^127. So the sum
// modulo 2^128 gives the whole, and a wrong one is likely to show.
WideSum lifted(Function function, u128 x, u128 low) {
  const Big whole = to_big(x);
  const Big main = function == Function::kPhi          ? times_pi(3 * whole * whole, -2, 1)
                   : function == Function::kSigma      ? times_pi(whole * whole, 2, 12)
                   : function == Function::kSquarefree ? times_pi(6 * whole, -2, 1)
                                                       : Big(0);
  const auto real = static_cast<double>(x);
  const double bound = function == Function::kSquarefree ? 3 * std::sqrt(real)
                       : function == Function::kMu || function == Function::kLambda
                           ? real
                           : real * (std::log(real) + 2);
  const Big high = main >> 128;
  const WideSum near{to_wide(main - (high << 128)).value(), to_wide(high).value()};
  const auto error = static_cast<i128>(low - near.low);
  if (std::abs(static_cast<double>(error)) <= bound) return near + resized<WideSum>(error);
  throw WrongResult(fmt::format("the sum of {} up to {} came out too far from its main term",
                                functions::name_of(function), x));
}

double seconds_with(Function function, u128 x, const Sizes& sizes) {
  x = std::max(x, kLeastX);
  return Plan({function, x, best_u(function, x)}).seconds(sizes);
}

}  // namespace

// A GPU keeps the sieving primes, and visits up to 2^20 of them. The CPU halves this with its
// chunk.
u64 least_working_bytes(u64 last_place) {
  const u64 primes = prime_count_bound(square_root(last_place));
  return 48 * kMiB + 2 * primes + 2 * sizeof(functions::Modulus) * std::min(primes, kMiB);
}

Parameters choose_parameters(Function function, u128 x, const Engine& engine, double share) {
  const Range allowed = allowed_u(function, x);
  const u64 best = std::clamp(static_cast<u64>(share * static_cast<double>(best_u(function, x))),
                              allowed.start, allowed.stop);
  const u64 last = std::min(allowed.stop, kMostGrowth * best);
  Parameters parameters{function, x, best};
  // Asking the system takes longer than a small x does.
  if (!engine.memory_cap && bytes_for(parameters) < 64 * kMiB) return parameters;

  // A GPU's multipliers, which are at most a tenth of its need, are on the host too.
  const u64 free =
      engine.gpu ? std::min(room_on_gpu(*engine.gpu), 10 * spare_host_bytes()) : spare_host_bytes();
  const u64 room = std::min(free, engine.memory_cap.value_or(kMaxU64));
  u64 least = kMaxU64;
  for (; parameters.u <= last; parameters.u += parameters.u / 8 + 1) {
    least = std::min(least, bytes_for(parameters));
    if (least <= room) return parameters;
  }
  require_within_cap(least, engine.memory_cap);
  throw MachineError(fmt::format("this sum needs {} MiB, and only {} MiB are free",
                                 divide_up(least, kMiB), room / kMiB));
}

Phase<Part> phase_for(const Plan& plan, const Tuning& tuning) {
  const auto [function, x, u, skew] = plan.parameters;
  PhaseSpec spec{
      fmt::format("sum of {} up to {}, u {}, skew {}", functions::name_of(function), x, u, skew),
      plan.indices, kWordPlaces};
  spec.cost.weight = [&plan](Range indices) { return plan.work(indices); };
  spec.cost.check_memory_bytes = kMaxU64;  // a GPU's --memory does not bind the host
  spec.cost.cpu_seconds = [&plan, &tuning](Range indices, const Engine& cpu) {
    if (bytes_for(plan.parameters) > free_host_bytes() / 4)
      throw MachineError("the host has no room for a check");
    const double listing = kChunkWorkPerQuotient * static_cast<double>(plan.last_k());
    return tuning.cpu.term_seconds * (listing + plan.work(indices)) / cpu.threads;
  };
  return {spec, [&plan, &tuning](const Engine& engine, Range indices) {
            return start_worker(plan, tuning, engine, indices);
          }};
}

WideSum sum_up_to(const Scheduler& scheduler, const Parameters& parameters, const Tuning& tuning) {
  if (!has_formula(parameters.function) || !are_valid(parameters))
    throw std::logic_error("the formula does not hold for these parameters");
  const Plan plan(parameters);
  return lifted(parameters.function, parameters.x,
                scheduler.run(phase_for(plan, tuning)).terms.sum);
}

double cpu_seconds(Function function, u128 x, u32 threads) {
  return kCpuStartSeconds + seconds_with(function, x, Tuning().cpu) / threads;
}

double gpu_seconds(Function function, u128 x) {
  return kGpuStartSeconds + seconds_with(function, x, Tuning().gpu);
}

}  // namespace warpsieve::mertens
