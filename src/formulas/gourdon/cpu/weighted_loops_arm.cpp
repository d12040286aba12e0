// The weighted loops of a 64-bit ARM processor.
#include "formulas/gourdon/cpu/weighted_leaf_loops.hpp"
#include "sieve/cpu/neon.hpp"

namespace warpsieve::gourdon {
namespace {

// For each value of four bits that start at `first_bit` of a byte, the sum of their j.
constexpr std::array<u8, 16> nibble_sums(u32 first_bit) {
  std::array<u8, 16> sums{};
  for (u32 nibble = 0; nibble < 16; ++nibble)
    sums[nibble] = kByteSums[nibble << first_bit] >> 6 & 0x3ff;
  return sums;
}

uint32x4_t ones_of_bytes(uint32x4_t words) {
  return vreinterpretq_u32_u8(vcntq_u8(vreinterpretq_u8_u32(words)));
}

// Each byte has the sum of its j, counted from that byte's start.
uint32x4_t sums_of_bytes(uint32x4_t words) {
  static constexpr std::array kLow = nibble_sums(0);
  static constexpr std::array kHigh = nibble_sums(4);
  const uint8x16_t bytes = vreinterpretq_u8_u32(words);
  return vreinterpretq_u32_u8(vqtbl1q_u8(vld1q_u8(kLow.data()), bytes & 15) +
                              vqtbl1q_u8(vld1q_u8(kHigh.data()), bytes >> 4));
}

uint32x4_t add_bytes(uint32x4_t words) { return words * 0x0101'0101 >> 24; }

// PlainBatch in NEON. It does WeightedBits::completed() for four places at a time.
template <class W>
class NeonBatch {
 public:
  static void look_up(const auto& bits, std::span<const u32> ends, u32 padded, auto& before,
                      auto use) {
    const NeonBatch batch(bits, ends, padded, before);
    use([&](u32 i) {
      if constexpr (W::kHasClasses) {
        return Moments<W>{{batch.counts_[i]}};
      } else {
        return LooseMoments{batch.counts_[i], batch.firsts_[i], 0};
      }
    });
  }

 private:
  using Column = std::array<u32, kQuotientBatch>;

  // Inlined into its caller, the loop would load its constants in each round.
  template <class Bits, class Before>
  [[gnu::noinline, gnu::flatten]] NeonBatch(Bits bits, std::span<const u32> ends, u32 padded,
                                            Before& before) {
    constexpr u32 kVector = HostLists::kSpareEntries;
    const u64 size = ends.size();
    const u32 mask = bits.tables.wheel.first_mask;
    for (Column* column : {&counts_, &firsts_})
      std::fill_n(&(*column)[padded - kVector], kVector, 0);
    const auto complete = [&](u64 i, const u32* four) {
      uint32x4_t words{};
      std::array<typename Moments<W>::Word, 4> nearest;
#pragma GCC unroll 4
      for (u32 lane = 0; lane < 4; ++lane) {
        words[lane] = bits.words[four[lane] / 32];
        nearest[lane] = before(Bits::nearest_row(four[lane])).words.front();
      }
      write(i, vld1q_u32(four), words, nearest, mask);
    };
    u64 i = 0;
    for (; i + 4 <= size; i += 4) complete(i, &ends[i]);
    if (i == size) return;
    // The last place stands in for those that are missing.
    const std::array last{ends[i], ends[std::min(i + 1, size - 1)], ends.back(), ends.back()};
    complete(i, last.data());
  }

  void write(u64 i, uint32x4_t ends, uint32x4_t words, const auto& nearest, u32 mask) {
    const uint32x4_t is_second = vtstq_u32(ends, vdupq_n_u32(32));
    const uint32x4_t bits = words & ~((vdupq_n_u32(kMaxU32) << (ends & 31)) ^ is_second);
    const uint32x4_t sign = is_second | 1;
    if constexpr (W::kHasClasses) {
      const uint32x4_t sides =
          add_bytes(ones_of_bytes(bits & ~mask)) | add_bytes(ones_of_bytes(bits & mask)) << 16;
      const uint32x4_t counts{nearest[0], nearest[1], nearest[2], nearest[3]};
      vst1q_u32(&counts_[i], counts + sign * sides);
    } else {
      const uint32x4_t low = vreinterpretq_u32_u64(uint64x2_t{nearest[0], nearest[1]});
      const uint32x4_t high = vreinterpretq_u32_u64(uint64x2_t{nearest[2], nearest[3]});
      // A byte's j start 15 after those of the byte before, and a word's 60.
      const uint32x4_t ones = ones_of_bytes(bits);
      const uint32x4_t count = add_bytes(ones);
      const uint32x4_t first = add_bytes(sums_of_bytes(bits)) +
                               15 * ((ones * 0x01'0203 >> 24) + (ends >> 5 << 2) * count);
      vst1q_u32(&counts_[i], vuzp1q_u32(low, high) + sign * count);
      vst1q_u32(&firsts_[i], vuzp2q_u32(low, high) + sign * first);
    }
  }

  Column counts_;
  Column firsts_;
};

}  // namespace

WeightedLoops weighted_loops_for(const Weight& weight, cpu::InstructionSet instructions) {
  return with_weighting(weight, [&]<class W>() {
    WeightedLoops loops = portable_weighted_loops(weight);
    if constexpr (WeightedSegment<W>::kHasVectors) {
      if (instructions == cpu::InstructionSet::kNeon) {
        loops.sum_easy_leaves = sum_weighted_easy_loop<W, NeonBatch<W>>;
        loops.sum_hard_leaves = sum_weighted_hard_loop<W, NeonBatch<W>>;
      }
    }
    return loops;
  });
}

}  // namespace warpsieve::gourdon
