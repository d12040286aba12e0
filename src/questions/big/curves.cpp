#include "questions/big/curves.hpp"

#include <ecm.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <atomic>
#include <cmath>
#include <numbers>
#include <utility>

#include "platform/threads.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::big {
namespace {

constexpr double kMostStageTwoBytes = 256 * kMiB;
// Below this B1, preparing the number-theoretic transform takes longer than it saves.
constexpr double kLeastBoundForNtt = 3000;

// The library's callback has no argument, and no exception may pass through its C.
thread_local const std::atomic<bool>* curve_is_needless = nullptr;
thread_local std::exception_ptr curve_interruption;

int should_stop_curve() try {
  Heartbeat::beat_if_due();
  return *curve_is_needless ? 1 : 0;
} catch (...) {
  curve_interruption = std::current_exception();
  return 1;
}

// The bound B1 grows so that each size of factor gets about the curves that it is expected to need:
// 120 reach 20 digits, and 1,500 reach 35. It stops at the best one for the square root.
double stage_one_bound(const Big& composite, u64 curve) {
  const double log_of_root = std::numbers::ln2 / 2 * static_cast<double>(bits_in(composite));
  return std::floor(std::min(250 + 0.6 * std::pow(curve, 2),
                             std::exp(std::sqrt(log_of_root * std::log(log_of_root) / 2))));
}

// Gives 1 if the curve finds nothing, and the composite if it finds all factors at once.
Big run_curve(Big composite, u64 curve, double bound, bool has_stage_two) {
  constexpr u64 kFirstSigma = 6;
#ifdef __SANITIZE_ADDRESS__
  // GMP-ECM 7.0.5 never frees four residues of each curve, and no parameter avoids them.
  const __lsan::ScopedDisabler known_leak;
#endif
  ecm_params parameters;
  ecm_init(parameters);
  // Only with Suyama's curves does the library ask, within stage 1, whether to stop.
  parameters->param = ECM_PARAM_SUYAMA;
  mpz_set_ui(parameters->sigma, kFirstSigma + curve);
  if (!has_stage_two) mpz_set_ui(parameters->B2, 0);
  parameters->repr = ECM_MOD_NOBASE2;  // its code for 2^k + 1 shares a variable among threads
  parameters->use_ntt = bound > kLeastBoundForNtt ? 1 : 0;
  parameters->maxmem = kMostStageTwoBytes;
  parameters->stop_asap = should_stop_curve;
  Big divisor;
  const int outcome = ecm_factor(divisor.get_mpz_t(), composite.get_mpz_t(), bound, parameters);
  ecm_clear(parameters);
  if (curve_interruption) std::rethrow_exception(std::exchange(curve_interruption, nullptr));
  if (ECM_ERROR_P(outcome)) throw MachineError("GMP-ECM has failed, perhaps for want of memory");
  return ECM_FACTOR_FOUND_P(outcome) ? Big(gcd(divisor, composite)) : Big(1);
}

}  // namespace

std::optional<Big> divisor_by_curves(const Big& composite, u64& next, u64 end, u32 threads) {
  std::atomic<u64> taken = next;
  std::atomic<bool> is_split = false;
  std::optional<Big> found;
  repeat_in_parallel(threads, [&](u32 /*thread*/) {
    const u64 curve = taken++;
    if (curve >= end) return false;
    curve_is_needless = &is_split;
    double bound = stage_one_bound(composite, curve);
    Big divisor = run_curve(composite, curve, bound, true);
    // A lower bound parts the factors that came together.
    for (; divisor == composite && bound >= 2; bound = std::floor(bound / 2))
      divisor = run_curve(composite, curve, bound, false);
    if (divisor != 1 && divisor != composite && !is_split.exchange(true)) found = divisor;
    return !is_split;
  });
  next = std::min<u64>(taken, end);
  return found;
}

}  // namespace warpsieve::big
