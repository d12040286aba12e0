// The loops of a 64-bit ARM processor. It counts bits only in its vector registers, so counting one
// word takes four instructions. These loops count many words together.
#include "formulas/gourdon/cpu/easy_loop.hpp"
#include "formulas/gourdon/cpu/hard_loop.hpp"
#include "sieve/cpu/neon.hpp"

namespace warpsieve::gourdon {
namespace {

// PlainOnes in NEON.
class NeonOnes {
 public:
  void add(const u64* line) { counter_.add(neon::load_line(line)); }

  void mask_and_add(u64* line, const u8* mask) {
    const neon::Line kept = both(neon::load_line(line), neon::load_line(mask));
    for (u64 i = 0; i < 4; ++i) vst1q_u64(line + 2 * i, vreinterpretq_u64_u8(kept.val[i]));
    counter_.add(kept);
  }

  u32 total() const { return counter_.total(); }

  u32 total_with(const u64* line, u32 word) const {
    static constexpr std::array<u64, 2 * kLineWords - 1> kLater{
        0, 0, 0, 0, 0, 0, 0, 0, kMaxU64, kMaxU64, kMaxU64, kMaxU64, kMaxU64, kMaxU64, kMaxU64};
    neon::LineCounter all = counter_;
    all.add(both(neon::load_line(line), neon::load_line(&kLater[kLineWords - 1 - word])));
    return all.total();
  }

  template <u32 Words>
  static void count_row(const u64* words, u16* counters) {
    uint16x8_t sums{};
    for (u32 first = 0; first < Words; first += kLineWords) {
      sums = vdupq_laneq_u16(sums, 7) + neon::running_sums(ones_of_each(words + first));
      vst1q_u16(counters + first, sums);
    }
  }

  static u32 sum_counts(std::span<const u32> places, auto& rank) {
    using Word = decltype(rank(0).later);
    constexpr u32 kWords = sizeof(neon::Line) / sizeof(Word);
    std::array<Word, kQuotientBatch + kWords> later;
    Word* end = later.data();
    u32 sum = 0;
    for_each_place(places, [&](u32 place) {
      const Rank<Word> own = rank(place);
      sum += own.through;
      *end++ = own.later;
    });
    std::fill_n(end, kWords, 0);
    neon::LineCounter counter;
    for (const Word* line = later.data(); line < end; line += kWords)
      counter.add(neon::load_line(line));
    return sum - counter.total();
  }

  // It writes to the end of a line of places.
  static void write_counts(std::span<const u32> places, auto& rank, int* counts) {
    std::array<u64, kQuotientBatch + kLineWords> later;
    std::array<u32, kQuotientBatch + kLineWords> through;
    u64* next_later = later.data();
    u32* next_through = through.data();
    for_each_place(places, [&](u32 place) {
      const Rank<u64> own = rank(place);
      *next_through++ = own.through;
      *next_later++ = own.later;
    });
    std::fill_n(next_later, kLineWords, 0);
    std::fill_n(next_through, kLineWords, 0);
    for (u64 i = 0; i < places.size(); i += kLineWords) {
      const uint16x8_t ones = ones_of_each(&later[i]);
      vst1q_s32(counts + i,
                vreinterpretq_s32_u32(vsubw_u16(vld1q_u32(&through[i]), vget_low_u16(ones))));
      vst1q_s32(counts + i + 4,
                vreinterpretq_s32_u32(vsubw_high_u16(vld1q_u32(&through[i + 4]), ones)));
    }
  }

 private:
  static_assert(kCpuSegmentBytes / sizeof(neon::Line) + 1 <= neon::LineCounter::kMostLines);

  static neon::Line both(const neon::Line& a, const neon::Line& b) {
    return {a.val[0] & b.val[0], a.val[1] & b.val[1], a.val[2] & b.val[2], a.val[3] & b.val[3]};
  }

  // The ones of each word of a line.
  static uint16x8_t ones_of_each(const u64* words) {
    const neon::Line line = neon::load_line(words);
    return vpaddlq_u8(vpaddq_u8(vpaddq_u8(vcntq_u8(line.val[0]), vcntq_u8(line.val[1])),
                                vpaddq_u8(vcntq_u8(line.val[2]), vcntq_u8(line.val[3]))));
  }

  // NEON has no gathers, but the compiler would imitate them.
  static void for_each_place(std::span<const u32> places, auto visit) {
    const u32* place = places.data();
    for (u64 rounds = places.size() / 8; rounds != 0; --rounds) {
      asm("" : "+r"(place));
#pragma GCC unroll 8
      for (u32 i = 0; i < 8; ++i) visit(place[i]);
      place += 8;
    }
    for (const u32 last : places.last(places.size() % 8)) {
      asm volatile("");
      visit(last);
    }
  }

  neon::LineCounter counter_;
};

struct NeonLookUp {
  u32 operator()(const PiTable& table, std::span<const u32> places) const {
    const auto rank = [&](u32 j) { return table.rank(j); };
    return NeonOnes::sum_counts(places, rank);
  }
};

[[gnu::flatten]] SegmentSum sum_easy_leaves_neon(const EasySegment& segment) {
  return sum_easy_leaves_loop<NeonLookUp>(segment);
}

[[gnu::flatten]] LeafSum sum_hard_leaves_neon(const HardInput& input, u64 low, u64 high) {
  return sum_hard_leaves_loop<16, 200, NeonOnes>(input, low, high);
}

}  // namespace

LeafLoops loops_for(cpu::InstructionSet instructions) {
  if (instructions == cpu::InstructionSet::kPortable) return kPortableLoops;
  return {500, sum_easy_leaves_neon, sum_hard_leaves_neon};
}

}  // namespace warpsieve::gourdon
