#include "verify/plain_matches.hpp"

#include <algorithm>

#include "sieve/chunks.hpp"

namespace warpsieve::verify {
namespace {

constexpr u64 kBlockStarts = 1U << 21;

// Numbers that lie farther apart than this are tested, and not sieved.
constexpr u64 kWidestSievedSpacing = 200;
// The same for a stretch so short that the sieving primes would take most of the time.
constexpr u64 kRootsPerTest = 2000;

// 0 for a member that is negative or too large, as no match has such a member.
u64 member_at(LinearForm form, u64 n) {
  const u128 product = u128{form.a} * n;
  if (product >> 65 != 0) return 0;
  const i128 member = static_cast<i128>(product) + form.b;
  return member >= 0 && member <= kMaxU64 ? static_cast<u64>(member) : 0;
}

bool is_plainly_composite(u64 number) {
  return number > 5 && (number % 2 == 0 || number % 3 == 0 || number % 5 == 0);
}

// For ascending numbers.
std::vector<u8> ask_oracle(const Engine& oracle, const std::vector<u64>& numbers) {
  std::vector<u8> answers(numbers.size());
  const Range range{numbers.front(), numbers.back()};
  if ((range.stop - range.start) / numbers.size() > kWidestSievedSpacing ||
      square_root(range.stop) / numbers.size() > kRootsPerTest) {
    oracle.source->test(numbers, answers);
    return answers;
  }
  std::size_t next = 0;
  const auto take = [&](u64 prime) {
    for (; next < numbers.size() && numbers[next] <= prime; ++next)
      answers[next] = numbers[next] == prime ? 1 : 0;
  };
  for (const u64 prime : kPrimesWithoutBits) take(prime);
  read_bits(oracle, {range}, [&](const PrimeBits& bits) {
    for (u32 word = 0; word < bits.size(); ++word)
      for_each_one(bits.words[word], [&](u32 bit) { take(bits.number_at(word, bit)); });
  });
  return answers;
}

}  // namespace

PlainMatches::PlainMatches(const Engine& oracle, const PatternQuery& query, Range starts)
    : oracle_(oracle), query_(query), rest_(starts) {}

const std::vector<u64>* PlainMatches::peek() {
  while (found_.empty() && rest_) {
    const u128 width = u128{kBlockStarts} * query_.residue_class.modulus;
    const Range block = rest_->first(static_cast<u64>(std::min<u128>(width, kMaxU64)));
    rest_ = rest_->after(block);
    search(block);
    if (progress) progress(block);
  }
  return found_.empty() ? nullptr : &found_.front();
}

void PlainMatches::search(Range block) {
  const auto [modulus, residue] = query_.residue_class;
  for (const Pattern& pattern : query_.patterns) {
    std::vector<u64> starts;
    for (u128 n = u128{round_down(block.start, modulus)} + residue; n <= block.stop; n += modulus) {
      const auto rules_out = [&](LinearForm form) {
        return is_plainly_composite(member_at(form, static_cast<u64>(n)));
      };
      if (n >= block.start && std::ranges::none_of(pattern, rules_out))
        starts.push_back(static_cast<u64>(n));
    }
    for (const LinearForm form : pattern) keep_primes(form, starts);
    for (const u64 n : starts) {
      std::vector<u64>& members = found_.emplace_back();
      for (const LinearForm form : pattern) members.push_back(member_at(form, n));
    }
  }
  std::ranges::sort(found_);
}

void PlainMatches::keep_primes(LinearForm form, std::vector<u64>& starts) const {
  std::erase_if(starts, [&](u64 n) { return member_at(form, n) == 0; });
  if (starts.empty()) return;
  std::vector<u64> numbers = starts;
  for (u64& number : numbers) number = member_at(form, number);
  const std::vector<u8> answers = ask_oracle(oracle_, numbers);
  std::vector<u64> kept;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (answers[i] != 0) kept.push_back(starts[i]);
  }
  starts = std::move(kept);
}

}  // namespace warpsieve::verify
