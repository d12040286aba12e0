#include "formulas/mertens/host_loops.hpp"

#include "platform/clones.hpp"

#ifdef __ARM_NEON
#include "formulas/mertens/neon_loops.hpp"
#endif

namespace warpsieve::mertens {
namespace {

// Offsets are worked out for this many divisors at a time, in rounds of a vector's lanes.
constexpr u32 kRun = 256;
constexpr u32 kLanes = 16;

#ifndef __ARM_NEON

// Turns 32 cells of μ's sieve into their class of a word.
u64 pack_cells(const u8* cells, u8 least_whole_sum) {
  u64 bits = 0;
  for (u64 eighth = 0; eighth < 4; ++eighth) {
    u64 eight = 0;
    std::memcpy(&eight, cells + 8 * eighth, sizeof(eight));
    bits |= bits_of_cells(eight, least_whole_sum) << 8 * eighth;
  }
  return bits;
}

void fill_table(const Chunk& chunk, u64 first_word, u32 rows, i16* table) {
  for (u32 row = 0; row < rows; ++row) chunk.fill_row(first_word, row, table);
}

#endif

// From a coprime number of each class, the steps to the next ones.
struct Steps {
  Steps() {
    for (u32 own = 0; own < 8; ++own) {
      for (u32 i = 0; i < kRun; ++i) {
        whole[own][i] = static_cast<u32>(coprime_at(own + i) - coprime_at(own));
        real[own][i] = static_cast<float>(whole[own][i]);
      }
    }
  }

  alignas(64) std::array<std::array<u32, kRun>, 8> whole{};
  alignas(64) std::array<std::array<float, kRun>, 8> real{};
};

// Plain loads are quicker than a vector's gather on most processors.
template <class Remainder>
i64 sum_from_table(const Steps& steps, const Quotient& y, Coprimes ns, u64 place,
                   const i16* table) {
  std::array<i64, 2> sums{};
  alignas(64) std::array<u32, kRun> offsets;
  for (u64 first = ns.first; first < ns.end; first += kRun) {
    const Offsets<Remainder> run(y, coprime_at(first), place);
    const u64 size = std::min<u64>(kRun, ns.end - first);
    const u32* const whole = steps.whole[first % 8].data();
    const float* const real = steps.real[first % 8].data();
    for (u64 round = 0; round < size; round += kLanes) {
#pragma GCC unroll 1
      for (u64 lane = 0; lane < kLanes; ++lane)
        offsets[round + lane] = run.at(whole[round + lane], real[round + lane]);
    }
    const u32* next = offsets.data();
    for (u64 rounds = size / 8; rounds != 0; --rounds, next += 8) {
      asm("" : "+r"(next));  // keeps the compiler from making gathers of this loop
      sums[0] += table[next[0]] + table[next[1]] + table[next[2]] + table[next[3]];
      sums[1] += table[next[4]] + table[next[5]] + table[next[6]] + table[next[7]];
    }
    for (const u32 offset : std::span(next, size % 8)) sums[0] += table[offset];
  }
  return sums[0] + sums[1];
}

// The odd numbers up to y/n are (y + 1/2) / 2n, rounded to the nearest. Those coprime to 30 follow
// by inclusion and exclusion. No such quotient is within 1 / 4n of a tie, and while |y| is below
// 2^49 four roundings of a double cannot cross that. A negative reciprocal gives the negative.
class CoprimeCounter {
 public:
  explicit CoprimeCounter(double y) : y_(y + 0.5) {}

  static u64 rounded(double number) { return same_bits<u64>(number + kRounder); }

  u64 at(double half_reciprocal) const {
    return rounded(y_ * half_reciprocal) - rounded(third_ * half_reciprocal) -
           rounded(fifth_ * half_reciprocal) + rounded(fifteenth_ * half_reciprocal);
  }

  // The sum of 1/n over kCoprimesAtOnce numbers is below 4, so that of y/2n is below 2^50.
  u64 sum(std::span<const double> half_reciprocals) const {
    u64 total = 0;
#ifdef __ARM_NEON
    const u64 whole = round_down(half_reciprocals.size(), kProductsAtOnce);
    total = sum_rounded_products({y_, -third_, -fifth_, fifteenth_}, half_reciprocals.first(whole));
    half_reciprocals = half_reciprocals.subspan(whole);
#endif
    for (const double half_reciprocal : half_reciprocals) total += at(half_reciprocal);
    return total;
  }

 private:
  static constexpr double kRounder = 0x1.8p52;  // a sum with it has no fraction

  double y_;
  double third_ = y_ * (1.0 / 3);
  double fifth_ = y_ * (1.0 / 5);
  double fifteenth_ = y_ * (1.0 / 15);
};

// The n of a stretch with m(n) ≠ 0.
struct SignedDivisors {
  SignedDivisors(const Chunk& chunk, Coprimes ns) {
    for (u64 index = ns.first; index < ns.end; ++index) {
      const i32 sign = chunk.sign_of(index);
      values[size] = coprime_at(index);
      with_signs[size] = static_cast<i64>(values[size]) * sign;
      size += sign != 0 ? 1 : 0;
    }
    for (u64 i = 0; i < size; ++i) half_reciprocals[i] = 0.5 / static_cast<double>(with_signs[i]);
  }

  // The sum of m(n) C(y/n) over the first few, which in the quick paths is below 2^61 in size.
  u128 sum(const Quotient& y, u64 count, Widths widths) const {
    u64 narrow = 0;
    if (y.fits(49, widths)) {
      narrow = CoprimeCounter(static_cast<double>(y.low)).sum({half_reciprocals.data(), count});
    } else if (y.value() <= u128{values[0]} * widths.most(50)) {
      // Whole turns of the wheel are taken off first. Each has 8 coprime numbers.
      const double fifteenth = static_cast<double>(y.value()) / 15;
      for (u64 i = 0; i < count; ++i) {
        const u64 turns =
            CoprimeCounter::rounded(fifteenth * half_reciprocals[i]) - CoprimeCounter::rounded(0);
        const auto rest = static_cast<i64>(y.low - turns * 30 * with_signs[i]);
        narrow += 8 * turns + CoprimeCounter(static_cast<double>(rest)).at(half_reciprocals[i]);
      }
    } else {
      u128 wide = 0;
      for (u64 i = 0; i < count; ++i) {
        const u128 own = coprimes_up_to(y.value() / values[i]);
        wide += with_signs[i] < 0 ? -own : own;
      }
      return wide;
    }
    return static_cast<i64>(narrow);
  }

  u64 size = 0;
  std::array<u64, kCoprimesAtOnce> values;
  alignas(64) std::array<i64, kCoprimesAtOnce> with_signs;
  alignas(64) std::array<double, kCoprimesAtOnce> half_reciprocals;
};

}  // namespace

WARPSIEVE_VECTOR_CLONES
void pack_segment(const functions::Segment& segment, const u8* cells, Word* words) {
  const u32 own_class = coprimes_up_to(segment.residue) - 1;
  for (u64 word = 0; word < segment.size / 32; ++word) {
    const u8 least = functions::least_whole_sum((segment.first_row + 32 * word) * 30);
    words[word].classes[own_class] = pack_cells(cells + 32 * word, least);
  }
}

WARPSIEVE_VECTOR_CLONES
i64 sum_group(const Chunk& chunk, u64 group) {
  i32 sum = 0;
  const u64 end = std::min(chunk.size(), (group + 1) * kGroupWords);
  for (u64 word = group * kGroupWords; word < end; ++word) {
    chunk.within_group[word] = sum;
    sum += chunk.words[word].sum_up_to(kWordPlaces - 1);
  }
  return sum;
}

WARPSIEVE_VECTOR_CLONES
Terms add_with_table(const Chunk& chunk, const TableTask& task, const Quotient* ys, Widths widths,
                     i16* table) {
  static const Steps steps;
  const Places places = task.places;
  const u64 first_word = (places.start() - chunk.places.start) / kWordPlaces;
  fill_table(chunk, first_word, (places.stop() - places.start()) / 30 + 1, table);

  i128 sum = 0;
  i128 weight = 0;
  for (const Quotient& y : std::span(ys + task.first, ys + task.end)) {
    const Coprimes ns = places.divisors(y);
    if (ns.size() == 0) continue;
    const i64 own = y.a <= widths.most(31)
                        ? sum_from_table<u32>(steps, y, ns, places.start(), table)
                        : sum_from_table<u64>(steps, y, ns, places.start(), table);
    sum += y.times(own);
    weight += y.times(static_cast<i64>(ns.size()));
  }
  return terms_of_table(chunk, task, sum, weight);
}

WARPSIEVE_VECTOR_CLONES
Terms add_coprime_terms(const Chunk& chunk, Coprimes ns, std::span<const Quotient> ys,
                        Widths widths) {
  const SignedDivisors divisors(chunk, ns);
  Terms terms;
  u64 count = divisors.size;
  for (const Quotient& y : ys) {
    while (count != 0 && divisors.values[count - 1] > y.b) --count;
    if (count == 0) break;
    terms.sum -= divisors.sum(y, count, widths) * y.weight;
  }
  return terms;
}

WARPSIEVE_VECTOR_CLONES
Terms add_items(const Items& items, u64 first, u64 end) {
  Terms terms;
  const auto add_all = [&](const auto& own) {
    for (u64 item = first; item < end; ++item) own.add(item, terms);
  };
  std::visit(add_all, items);
  return terms;
}

}  // namespace warpsieve::mertens
