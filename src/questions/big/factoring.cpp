#include "questions/big/factoring.hpp"

#include <algorithm>

#include "math/seed_primes.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"
#include "questions/big/curves.hpp"
#include "questions/big/walk.hpp"
#include "questions/factors/factorizer.hpp"

namespace warpsieve::big {
namespace {

// Numbers up to this size first get so many curves on one thread each, which splits most of them.
constexpr u64 kMostQuickBits = 512;
constexpr u64 kQuickCurves = 60;

constexpr double kSecondsBeforeSlow = 30;

// A number as a product of primes and of composites that are still to be split.
class Splitting {
 public:
  explicit Splitting(Big number) {
    for (const u32 prime : seed_primes()) {
      if (number.fits_ulong_p()) break;
      for (; mpz_divisible_ui_p(number.get_mpz_t(), prime) != 0; number /= prime)
        primes_.emplace_back(prime);
    }
    add({number, 1, 0});
  }

  /// Ends early at a composite that has resisted all curves before `end`.
  void split(u64 end, u32 threads) {
    while (!composites_.empty()) {
      Power& last = composites_.back();
      const auto divisor = divisor_by_curves(last.base, last.next_curve, end, threads);
      if (!divisor) return;
      const Power whole = std::move(last);
      composites_.pop_back();
      add({whole.base / *divisor, whole.exponent, whole.next_curve});
      add({*divisor, whole.exponent, 0});  // its factors came together, so they are small
    }
  }

  void finish(u32 threads, const std::function<void(const Big&)>& on_slow) {
    const Stopwatch stopwatch;
    for (bool has_warned = false; !composites_.empty();) {
      split(composites_.back().next_curve + u64{8} * threads, threads);
      if (composites_.empty() || stopwatch.seconds() < kSecondsBeforeSlow) continue;
      if (!std::exchange(has_warned, true)) on_slow(composites_.back().base);
    }
    std::ranges::sort(primes_);
  }

  const std::vector<Big>& primes() const { return primes_; }

 private:
  struct Power {
    Big base;
    u64 exponent;
    u64 next_curve;
  };

  void add(const Power& power) {
    const Big& base = power.base;
    if (base.fits_ulong_p()) {
      std::vector<u64> small;
      factors::append_prime_factors(base.get_ui(), small);
      for (const u64 prime : small) primes_.insert(primes_.end(), power.exponent, to_big(prime));
    } else if (mpz_perfect_power_p(base.get_mpz_t()) != 0) {
      Big root;
      u64 degree = 2;
      while (mpz_root(root.get_mpz_t(), base.get_mpz_t(), degree) == 0) ++degree;
      add({root, power.exponent * degree, power.next_curve});
    } else if (is_prime(base)) {
      primes_.insert(primes_.end(), power.exponent, base);
    } else {
      composites_.push_back(power);
    }
  }

  std::vector<Big> primes_;
  std::vector<Power> composites_;
};

}  // namespace

void factor_each(std::span<const Big> numbers, u32 threads, const FactorSink& sink,
                 const std::function<void(const Big& composite)>& on_slow) {
  while (!numbers.empty()) {
    const auto batch = numbers.first(std::min<u64>(numbers.size(), u64{256} * threads));
    std::vector<std::optional<Splitting>> splittings(batch.size());
    parallel_for(batch.size(), threads, [&](u64 i) {
      if (bits_in(batch[i]) <= kMostQuickBits)
        splittings[i].emplace(batch[i]).split(kQuickCurves, 1);
    });
    for (u64 i = 0; i < batch.size(); ++i) {
      Splitting& splitting = splittings[i] ? *splittings[i] : splittings[i].emplace(batch[i]);
      splitting.finish(threads, on_slow);
      sink(batch[i], splitting.primes());
    }
    numbers = numbers.subspan(batch.size());
  }
}

}  // namespace warpsieve::big
