#include "verify/plain_answers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpsieve::verify {
namespace {

// k neighbouring primes are a tuplet if they lie this far apart: the least diameter of an
// admissible pattern.
constexpr std::array<u64, 6> kTupletWidths{0, 2, 6, 8, 12, 16};

}  // namespace

std::string Digest::text() const {
  return fmt::format("{} numbers with hash {:016x}", length, hash);
}

PlainAnswers::PlainAnswers(Range whole, u32 modulus, u64 step_size, u64 least_listed_gap)
    : range(whole),
      step(step_size),
      least_gap(least_listed_gap),
      residues(modulus),
      next_multiple_((u128{whole.start} / step + 1) * step) {}

void PlainAnswers::pass_multiples_below(u64 limit) {
  for (; next_multiple_ < limit; next_multiple_ += step) {
    running_counts.add(static_cast<u64>(next_multiple_));
    running_counts.add(count);
  }
}

void PlainAnswers::add(u64 prime) {
  pass_multiples_below(prime);
  if (count == 0) {
    first = prime;
  } else {
    const u64 gap = prime - latest.back();
    ++gaps.try_emplace(gap, GapClass{gap, 0, latest.back()}).first->second.count;
    if (gap >= least_gap) {
      large_gaps.add(gap);
      large_gaps.add(latest.back());
    }
  }
  ++count;
  sum += prime;
  ++residues[prime % residues.size()];
  std::shift_left(latest.begin(), latest.end(), 1);
  latest.back() = prime;
  for (u32 k = 1; k <= std::min<u64>(count, latest.size()); ++k) {
    const auto members = std::span(latest).last(k);
    // (3, 5, 7, 11) is as narrow as a quadruplet, but is of no pattern that can recur.
    if (prime - members.front() != kTupletWidths[k - 1] || (k > 2 && members.front() < 5)) continue;
    for (const u64 member : members) tuplets[k - 1].add(member);
  }
}

void PlainAnswers::finish() {
  pass_multiples_below(range.stop);
  running_counts.add(range.stop);
  running_counts.add(count);
}

}  // namespace warpsieve::verify
