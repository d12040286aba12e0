// Each step passes over the numbers that are left, and keeps some. So no branch depends on a
// number, and the processor overlaps the work on several.
#include "sieve/cpu/batch_tests.hpp"

#include <algorithm>
#include <utility>

#include "math/primality/is_prime.hpp"
#include "sieve/cpu/fermat_filter.hpp"
#include "sieve/cpu/lucas_tests.hpp"
#include "sieve/cpu/passers.hpp"
#include "sieve/cpu/strong_tests.hpp"

namespace warpsieve::cpu {
namespace {

constexpr std::size_t kGroupSize = 2048;
constexpr u64 kLargestTrialPrime = 127;

// The places of a group's numbers that may yet be prime.
class Candidates {
 public:
  Candidates(std::span<const u64> numbers, std::span<u8> answers) : numbers_(numbers) {
    for (std::size_t place = 0; place < numbers.size(); ++place) {
      const bool is_small = numbers[place] <= kLargestTrialPrime;
      answers[place] = is_small && is_prime(numbers[place]) ? 1 : 0;
      keep(place, (numbers[place] & static_cast<u64>(!is_small)) != 0);
    }
  }

  template <u64... Primes>
  void drop_multiples() {
    for (const u16 place : take())
      keep(place, (static_cast<u32>(numbers_[place] % Primes != 0) & ...) != 0);
  }

  template <std::size_t Size>
  void keep_passers(u32 (*test)(const std::array<u64, Size>&)) {
    size_ = cpu::keep_passers(test, std::span(places_.data(), size_),
                              [&](u16 place) { return numbers_[place]; });
  }

  // Those that are kept overwrite them from the start.
  std::span<const u16> take() { return {places_.data(), std::exchange(size_, 0)}; }

 private:
  void keep(std::size_t place, bool is_kept) {
    places_[size_] = static_cast<u16>(place);
    size_ += is_kept ? 1 : 0;
  }

  std::span<const u64> numbers_;
  std::array<u16, kGroupSize> places_{};
  std::size_t size_ = 0;
};

}  // namespace

void test_batch(std::span<const u64> numbers, std::span<u8> answers) {
  for (std::size_t first = 0; first < numbers.size(); first += kGroupSize) {
    const auto group = numbers.subspan(first, std::min(kGroupSize, numbers.size() - first));
    Candidates candidates(group, answers.subspan(first));
    candidates.drop_multiples<3, 5, 7, 11>();
    candidates.drop_multiples<13, 17, 19, 23, 29, 31, 37, 41, 43, 47>();
    candidates.drop_multiples<53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109, 113,
                              kLargestTrialPrime>();
    candidates.keep_passers(may_be_prime);
    candidates.keep_passers<kStrongGroupSize<u64>>(strong_passers);
    candidates.keep_passers(lucas_passers);
    for (const u16 place : candidates.take()) answers[first + place] = 1;
  }
}

void test_batch(std::span<const u128> numbers, std::span<u8> answers) {
  std::ranges::transform(numbers, answers.begin(), is_prime_by_trial_and_test<u128>);
}

}  // namespace warpsieve::cpu
