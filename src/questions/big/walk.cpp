#include "questions/big/walk.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <numbers>

#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "platform/files/checksum.hpp"
#include "platform/threads.hpp"
#include "questions/factors/factorizer.hpp"

namespace warpsieve::big {
namespace {

// With this many repetitions, GMP's test is Baillie-PSW alone. Each further one adds a base.
constexpr int kBailliePswRepetitions = 24;
static_assert(__GNU_MP_RELEASE >= 60200, "older versions of GMP lack Baillie-PSW");

constexpr u64 kMostThinnedAtOnce = u64{1} << 22;

bool passes_gmp_test(const Big& number, int more_bases = 0) {
  return mpz_probab_prime_p(number.get_mpz_t(), kBailliePswRepetitions + more_bases) != 0;
}

double seconds_to_reject(const Big& composite) {
  const auto bits = static_cast<double>(bits_in(composite));
  return 1e-9 * bits * (15 + 0.9 * std::pow(bits / 64, 2));
}

// The sieving prime whose remainder costs as much as the tests that it saves among so many numbers.
// By Mertens' theorem, primes up to B leave one number in e^γ·log B.
u64 best_depth(const Big& near, double numbers) {
  constexpr double kUsualLogOfDepth = 16;
  const double remainder_seconds = 1e-9 * (12 + static_cast<double>(bits_in(near)) / 160);
  const double depth = numbers * seconds_to_reject(near) /
                       (std::exp(std::numbers::egamma) * kUsualLogOfDepth * remainder_seconds);
  return static_cast<u64>(std::clamp<double>(depth, 256, kMaxU32));
}

// A flag for each odd number from `odd` on, which is set if one of the primes divides it.
class OddComposites {
 public:
  OddComposites(Big odd, bool is_downwards, u64 size)
      : odd_(std::move(odd)), is_downwards_(is_downwards), flags_(size) {}

  void cross_off_up_to(u64 depth, const Engine& engine) {
    cross_off(seed_primes({3, depth}));
    if (depth <= kSeedLimit) return;
    const auto share = [&](std::span<const u64> primes) {
      constexpr u64 kPrimesPerTask = 1024;
      parallel_for(divide_up(primes.size(), kPrimesPerTask), engine.threads, [&](u64 task) {
        const auto rest = primes.subspan(task * kPrimesPerTask);
        cross_off(rest.first(std::min<u64>(rest.size(), kPrimesPerTask)));
      });
    };
    factors::list_sieving_primes(engine, {kSeedLimit + 1, depth}, share);
  }

  bool has(u64 index) const { return flags_[index] != 0; }

 private:
  // One long division serves all the primes whose product fits a word.
  template <class Prime>
  void cross_off(std::span<const Prime> primes) {
    for (auto prime = primes.begin(), end = prime; prime != primes.end();) {
      u64 product = 1;
      while (end != primes.end() && multiply_high(product, u64{*end}) == 0) product *= *end++;
      const u64 remainder = mpz_fdiv_ui(odd_.get_mpz_t(), product);
      for (; prime != end; ++prime) cross_off(*prime, remainder % *prime);
    }
  }

  void cross_off(u64 prime, u64 remainder) {
    const u64 distance = is_downwards_ || remainder == 0 ? remainder : prime - remainder;
    for (u64 i = (distance + distance % 2 * prime) / 2; i < flags_.size(); i += prime)
      std::atomic_ref(flags_[i]).store(1, std::memory_order_relaxed);
  }

  Big odd_;
  bool is_downwards_;
  std::vector<u8> flags_;
};

// The offsets of the odd numbers that no prime up to the depth divides.
std::vector<u64> candidates_in(const Engine& engine, const Walk& walk, Range offsets, u64 depth) {
  const u64 evens_first = mpz_even_p(walk.at(offsets.start).get_mpz_t()) ? 1 : 0;
  const u64 size = (offsets.stop - offsets.start + 2 - evens_first) / 2;
  const u64 first = offsets.start + evens_first;
  OddComposites composites(walk.at(first), walk.is_downwards, size);
  if (depth != 0) composites.cross_off_up_to(depth, engine);
  std::vector<u64> candidates;
  for (u64 index = 0; index < size; ++index) {
    if (!composites.has(index)) candidates.push_back(first + 2 * index);
  }
  return candidates;
}

}  // namespace

bool is_prime(const Big& number) {
  const std::optional<u128> wide = to_wide(number);
  return wide ? is_prime_by_trial_and_test(*wide) : passes_gmp_test(number);
}

void test_each(std::span<const Big> numbers, u32 threads, std::span<u8> answers) {
  parallel_for(numbers.size(), threads, [&](u64 i) { answers[i] = is_prime(numbers[i]) ? 1 : 0; });
}

double Walk::spacing() const { return std::numbers::ln2 * static_cast<double>(bits_in(origin)); }

std::string Walk::name() const {
  const std::string digits = origin.get_str();
  return fmt::format("{} from {}... ({} digits, checksum {:x}){}", is_downwards ? "down" : "up",
                     digits.substr(0, 12), digits.size(),
                     files::checksum_of(files::bytes_of(digits)), is_plain ? ", plainly" : "");
}

void find_primes(const Engine& engine, const Walk& walk, Range offsets, u64 most,
                 const NumberSink& sink, const ProgressCallback& progress) {
  const bool is_plain = walk.is_plain || !engine.cpu;
  // A round of tests is short if the walk may end within it, as the rest would be wasted.
  const double round_seconds = most < 100 ? 50e-6 : 20e-3;
  const auto tests = static_cast<u64>(round_seconds / seconds_to_reject(walk.origin));
  const u64 round_size = engine.threads * (tests + (most < 100 ? 1 : 4));

  std::vector<u8> answers(round_size);
  std::vector<u64> primes;
  for (std::optional<Range> rest = offsets; rest && most != 0;) {
    const Range segment = rest->first(kMostThinnedAtOnce);
    const double walked = std::min(segment.width(), static_cast<double>(most) * walk.spacing());
    const std::vector<u64> candidates =
        candidates_in(engine, walk, segment, is_plain ? 0 : best_depth(walk.origin, walked));
    for (std::span left(candidates); !left.empty() && most != 0;) {
      const auto round = left.first(std::min<u64>(left.size(), round_size));
      parallel_for(round.size(), tests / 16 + 1, engine.threads, [&](u64 i) {
        answers[i] = passes_gmp_test(walk.at(round[i]), is_plain ? 2 : 0) ? 1 : 0;
      });
      primes.clear();
      for (u64 i = 0; i < round.size() && primes.size() < most; ++i) {
        if (answers[i] != 0) primes.push_back(round[i]);
      }
      most -= primes.size();
      if (!primes.empty()) sink(primes);
      if (progress) progress({round.front(), round.back()});
      left = left.subspan(round.size());
    }
    rest = rest->after(segment);
  }
}

}  // namespace warpsieve::big
