#include "matches/indexing.hpp"

#include <fmt/format.h>

#include <utility>

#include "math/bits.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::patterns {
namespace {

// Null if there is none below 2^128.
std::optional<u128> first_in_class(u128 from, ResidueClass wanted) {
  const u128 first =
      from + (wanted.residue + u128{wanted.modulus} - from % wanted.modulus) % wanted.modulus;
  return first >= from ? std::optional(first) : std::nullopt;
}

u128 greatest_common_divisor(u128 a, u128 b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a;
}

// The last index that can match, for n = first + step·index from the least n on. If a prime divides
// some member at every index, the pattern is inadmissible, and that prime is a member of any match.
std::optional<u64> last_possible_index(const Pattern& pattern, u128 first, u64 step) {
  for (const LinearForm form : pattern) {
    for (const u128 factor : {form.a, u128{step}}) {
      if (greatest_common_divisor(value_of(form, first), factor) != 1) return 0;
    }
  }
  // Each member now has at most one root, so only a prime up to their number can have no other
  // index.
  static_assert(kMostMembers < 37);
  for (const u32 prime : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31}) {
    if (prime > pattern.size()) break;
    u32 roots = 0;
    for (const LinearForm form : pattern) {
      const auto value = static_cast<u32>(value_of(form, first) % prime);
      const auto stride = static_cast<u64>(form.a % prime * (step % prime));
      for (u32 index = 0; index < prime; ++index)
        roots |= (value + stride * index) % prime == 0 ? 1U << index : 0;
    }
    if (count_ones(roots) == prime) return prime - 2;  // as members start from 2, and grow
  }
  return std::nullopt;
}

}  // namespace

u128 Members::least_at(u64 index) const {
  u128 least = kMaxU128;
  for (const Member member : *this) least = std::min(least, member.at(index));
  return least;
}

u128 Members::greatest_at(u64 index) const {
  u128 greatest = 0;
  for (const Member member : *this) greatest = std::max(greatest, member.at(index));
  return greatest;
}

u128 Members::common_stride() const {
  u128 common = 0;
  for (const Member member : *this) common = greatest_common_divisor(common, member.stride);
  return common;
}

Members Members::distinct() const {
  Members kept;
  for (const Member member : *this) {
    if (std::ranges::find(kept, member) == kept.end()) kept.push_back(member);
  }
  return kept;
}

std::optional<Range> Members::up_to(u64 limit, Range indices) const {
  if (least_at(indices.start) > limit) return std::nullopt;
  u64 last = indices.start;
  for (const Member member : *this) {
    if (member.first <= limit)
      last = std::max(last, static_cast<u64>((limit - member.first) / member.stride));
  }
  return Range{indices.start, std::min(last, indices.stop)};
}

void require_bits(const Pattern& pattern, u128 n, u32 bits) {
  const auto last_start = [bits](const Pattern& forms) {
    return Selection{{forms}, std::nullopt}.last_start(kMaxU128 >> (128 - bits));
  };
  const std::optional<u128> last = last_start(pattern);
  if (n <= last) return;
  const auto form =
      std::ranges::find_if(pattern, [&](LinearForm own) { return n > last_start({own}); });
  throw RequestError(
      fmt::format("at n = {}, the member {} is above the limit of 2^{}-1{}", n, to_text({*form}),
                  bits, last ? fmt::format("\nThis pattern allows n up to {}.", *last) : ""));
}

std::optional<WideRange> possible_starts(const Pattern& pattern, ResidueClass residue_class,
                                         WideRange starts) {
  u128 least = 0;
  for (const auto [a, b] : pattern) {
    if (b < 2) least = std::max(least, divide_up(2 - static_cast<u128>(b), a));
  }
  least = first_in_class(least, residue_class).value();
  if (least > starts.stop) return std::nullopt;
  require_bits(pattern, least, 128);

  const u64 step = residue_class.modulus;
  if (const std::optional<u64> last = last_possible_index(pattern, least, step))
    starts.stop = std::min(starts.stop, least + u128{step} * *last);
  const std::optional<u128> first = first_in_class(std::max(least, starts.start), residue_class);
  if (!first || *first > starts.stop) return std::nullopt;
  const WideRange possible(*first, *first + round_down(starts.stop - *first, step));
  require_bits(pattern, possible.stop, 128);
  return possible;
}

std::optional<Range> Indexing::indices_in(Range starts) const {
  const auto [origin, step] = numbering;
  if (starts.stop < origin) return std::nullopt;
  const u64 first = divide_up(starts.start - std::min(starts.start, origin), step);
  const u64 last = std::min((starts.stop - origin) / step, indices.stop);
  return first <= last ? std::optional(Range{first, last}) : std::nullopt;
}

std::vector<Indexing> index_patterns(const Window& window) {
  std::vector<Indexing> all;
  const ResidueClass among = window.selection.residue_class;
  for (const Pattern& pattern : window.selection.patterns) {
    const std::optional<WideRange> possible =
        window.starts ? possible_starts(pattern, among, window.starts_at(*window.starts))
                      : std::nullopt;
    if (!possible) continue;
    const auto [first, last] = *possible;
    const Numbering numbering{static_cast<u64>((first - window.start_at(0)) / window.stride),
                              among.modulus / window.stride};
    all.push_back({numbering, {0, static_cast<u64>((last - first) / among.modulus)}});
    for (const LinearForm form : pattern) {
      // With a single index, the stride does not count.
      all.back().members.push_back(
          {value_of(form, first), first == last ? 1 : form.a * among.modulus});
    }
  }
  return all;
}

}  // namespace warpsieve::patterns
