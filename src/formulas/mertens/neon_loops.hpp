// The parts of host_loops.cpp that a 64-bit ARM processor does in its own way.
#pragma once

#include <bit>
#include <span>

#include "formulas/mertens/formula.hpp"
#include "sieve/cpu/neon.hpp"

namespace warpsieve::mertens {

/// What bits_of_cells() does, for 32 cells.
inline u64 pack_cells(const u8* cells, u8 least_whole_sum) {
  const auto bit_if_top = [](uint8x16_t bytes) {
    return vcltzq_s8(vreinterpretq_s8_u8(bytes)) &
           vreinterpretq_u8_u64(vdupq_n_u64(0x8040'2010'0804'0201));
  };
  uint8x16x2_t plus;
  uint8x16x2_t not_minus;
  for (u64 half = 0; half < 2; ++half) {
    const uint8x16_t own = vld1q_u8(cells + 16 * half);
    const uint8x16_t is_even = ((own | 0x80) - least_whole_sum) ^ own << 7;
    plus.val[half] = bit_if_top(is_even & ~own);
    not_minus.val[half] = bit_if_top(is_even | own);
  }
  const uint8x16_t nibbles =
      vpaddq_u8(vpaddq_u8(plus.val[0], plus.val[1]), vpaddq_u8(not_minus.val[0], not_minus.val[1]));
  return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)), 0);
}

/// What Chunk::fill_row() does, for the first `rows` and on to the end of their last word. A lane
/// has the sum of m up to one class of a row.
inline void fill_table(const Chunk& chunk, u64 first_word, u32 rows, i16* table) {
  // For each place of a row from 1 on, the two bytes of the last class that it has reached.
  static constexpr auto kBytesOfPlace = [] {
    std::array<u16, 30> bytes{};
    for (u32 place = 1; place < 30; ++place)
      bytes[place] =
          (std::popcount(functions::kCoprimeResidues << (31 - place)) - 1) * 0x202 + 0x100;
    return bytes;
  }();
  uint16x8_t sums{};
  for (const Word& word : std::span(chunk.words + first_word, divide_up(rows, 32U))) {
    const uint16x8x4_t quarters = vld4q_u16(reinterpret_cast<const u16*>(word.classes.data()));
    for (u32 half = 0; half < 2; ++half) {
      uint16x8_t plus = quarters.val[half];
      uint16x8_t minus = ~quarters.val[half + 2];
      for (u32 row = 0; row < 16; ++row, plus >>= 1, minus >>= 1, table += 30) {
        table[0] = static_cast<i16>(sums[7]);
        sums = vdupq_laneq_u16(sums, 7) + neon::running_sums((plus & 1) - (minus & 1));
        for (const u32 place : {1, 8, 15, 22}) {
          const uint8x16_t bytes = vreinterpretq_u8_u16(vld1q_u16(&kBytesOfPlace[place]));
          vst1q_s16(table + place,
                    vreinterpretq_s16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(sums), bytes)));
        }
      }
    }
  }
}

inline constexpr u32 kProductsAtOnce = 4;

/// The sum of each factor times each number, with every product rounded to the nearest integer.
/// Doubles from 2^52 to 2^53 have no fraction, so one fused instruction multiplies, rounds and
/// adds. For each factor, the sizes of the products must add up to less than 2^51.
inline u64 sum_rounded_products(const std::array<double, 4>& factors,
                                std::span<const double> numbers) {
  constexpr double kMiddle = 0x1.8p52;
  std::array<float64x2_t, 8> sums;
  sums.fill(vdupq_n_f64(kMiddle));
#pragma GCC unroll 2
  for (const double *next = numbers.data(), *const end = next + numbers.size(); next != end;
       next += kProductsAtOnce) {
#pragma GCC unroll 8
    for (u64 i = 0; i < sums.size(); ++i)
      sums[i] = vfmaq_n_f64(sums[i], vld1q_f64(next + i % 2 * 2), factors[i / 2]);
  }
  uint64x2_t total{};
  for (const float64x2_t sum : sums) total += vreinterpretq_u64_f64(sum);
  return vaddvq_u64(total) - 2 * sums.size() * same_bits<u64>(kMiddle);
}

}  // namespace warpsieve::mertens
