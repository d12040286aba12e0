#include "algorithms/patterns/indexing.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "math/bits.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::patterns {
namespace {

// For an n at which the member is positive.
u128 value_of(LinearForm form, u128 n) { return form.a * n + static_cast<u128>(i128{form.b}); }

u128 first_in_class(u128 from, ResidueClass wanted) {
  return from + (wanted.residue + u128{wanted.modulus} - from % wanted.modulus) % wanted.modulus;
}

u128 greatest_common_divisor(u128 a, u128 b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a;
}

// The last index that can match, for n = first + step·index from the least n on. If a prime divides
// some member at every index, the pattern is inadmissible, and that prime is a member of any match.
u64 last_possible_index(const Pattern& pattern, u64 first, u64 step) {
  for (const LinearForm form : pattern) {
    if (greatest_common_divisor(value_of(form, first), u128{form.a} * step) != 1) return 0;
  }
  // Each member now has at most one root, so only a prime up to their number can have no other
  // index.
  static_assert(kMostMembers < 37);
  for (const u32 prime : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31}) {
    if (prime > pattern.size()) break;
    u32 roots = 0;
    for (const LinearForm form : pattern) {
      const auto value = static_cast<u32>(value_of(form, first) % prime);
      const u64 stride = form.a % prime * (step % prime);
      for (u32 index = 0; index < prime; ++index)
        roots |= (value + stride * index) % prime == 0 ? 1U << index : 0;
    }
    if (count_ones(roots) == prime) return prime - 2;  // as members start from 2, and grow
  }
  return kMaxU64;
}

void require_64_bits(const Pattern& pattern, u64 n) {
  const auto fits = [n](LinearForm form) { return value_of(form, n) <= kMaxU64; };
  const auto form = std::ranges::find_if_not(pattern, fits);
  if (form == pattern.end()) return;
  throw RequestError(fmt::format(
      "at n = {}, the member {} is above the limit of 2^64-1\nThis pattern allows n up to {}.", n,
      to_text({*form}), PatternQuery{{pattern}, 0}.range_within({0, kMaxU64}).value().stop));
}

}  // namespace

u64 Members::least_at(u64 index) const {
  u64 least = kMaxU64;
  for (const Member member : *this) least = std::min(least, member.at(index));
  return least;
}

u64 Members::greatest_at(u64 index) const {
  u64 greatest = 0;
  for (const Member member : *this) greatest = std::max(greatest, member.at(index));
  return greatest;
}

u64 Members::common_stride() const {
  u64 common = 0;
  for (const Member member : *this) common = std::gcd(common, member.stride);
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
    if (member.first <= limit) last = std::max(last, (limit - member.first) / member.stride);
  }
  return Range{indices.start, std::min(last, indices.stop)};
}

std::optional<Indexing> Indexing::of(const Pattern& pattern, ResidueClass residue_class,
                                     Range starts) {
  u128 least = 0;
  for (const auto [a, b] : pattern) {
    if (b < 2) least = std::max(least, divide_up(static_cast<u128>(2 - i128{b}), a));
  }
  least = first_in_class(least, residue_class);
  if (least > starts.stop) return std::nullopt;

  const u64 step = residue_class.modulus;
  const u128 stop = std::min<u128>(
      starts.stop,
      least + u128{step} * last_possible_index(pattern, static_cast<u64>(least), step));
  const u128 first = first_in_class(std::max<u128>(least, starts.start), residue_class);
  if (first > stop) return std::nullopt;

  Indexing indexing{static_cast<u64>(first), step, {0, static_cast<u64>((stop - first) / step)}};
  require_64_bits(pattern, indexing.start_at(indexing.indices.stop));
  for (const LinearForm form : pattern) {
    // With a single index, the stride does not count, and may not fit.
    indexing.members.push_back(
        {static_cast<u64>(value_of(form, first)), indexing.indices.stop == 0 ? 1 : form.a * step});
  }
  return indexing;
}

std::optional<Range> Indexing::indices_in(Range starts) const {
  if (starts.stop < first_start) return std::nullopt;
  const u64 first = divide_up(starts.start - std::min(starts.start, first_start), step);
  const u64 last = std::min((starts.stop - first_start) / step, indices.stop);
  return first <= last ? std::optional(Range{first, last}) : std::nullopt;
}

std::vector<Indexing> index_patterns(const PatternQuery& query, Range starts) {
  std::vector<Indexing> all;
  for (const Pattern& pattern : query.patterns) {
    if (std::optional<Indexing> own = Indexing::of(pattern, query.residue_class, starts))
      all.push_back(std::move(*own));
  }
  return all;
}

}  // namespace warpsieve::patterns
