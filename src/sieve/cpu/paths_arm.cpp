// The paths of a 64-bit ARM processor.
#include "sieve/cpu/listed_hits.hpp"
#include "sieve/cpu/multiples.hpp"
#include "sieve/cpu/neon.hpp"

namespace warpsieve::cpu {
namespace {

// The high halves of the products.
uint32x4_t high_products(uint32x4_t a, uint32x4_t b) {
  return vuzp2q_u32(vreinterpretq_u32_u64(vmull_u32(vget_low_u32(a), vget_low_u32(b))),
                    vreinterpretq_u32_u64(vmull_high_u32(a, b)));
}

// The next multiples of sixteen primes. NEON cannot compress a vector, so a prime that misses lists
// the spare bit.
class NeonCursors {
 public:
  static constexpr u32 kLanes = 16;

  NeonCursors(const SievingPrime* primes, u64 first) {
    static_assert(sizeof(SievingPrime) == 4 * sizeof(u32));
    const uint32x4_t n_low = vdupq_n_u32(static_cast<u32>(first));
    const uint32x4_t n_high = vdupq_n_u32(static_cast<u32>(first >> 32));
    for (Quarter& own : quarters_) {
      const uint32x4x4_t fields = vld4q_u32(reinterpret_cast<const u32*>(primes));
      const auto& [values, high, middle, low] = fields.val;
      own.primes = values;
      own.phases = n_low * high + n_high * middle + high_products(n_low, middle) +
                   high_products(n_high, low) + SievingPrime::kDroppedCarries;
      primes += 4;
    }
  }

  // Root::first_hit() for each prime. The roots' phases lie `spacing` apart.
  void start(const u32* phases, std::size_t spacing) {
    for (Quarter& own : quarters_) {
      const uint32x4_t roots{phases[0], phases[spacing], phases[2 * spacing], phases[3 * spacing]};
      own.positions = high_products(own.phases + roots, own.primes);
      phases += 4 * spacing;
    }
  }

  u32 list_and_advance(u32 length, u32* hits) {
    for (Quarter& own : quarters_) {
      vst1q_u32(hits, vminq_u32(own.positions, vdupq_n_u32(length)));
      own.positions += own.primes;
      hits += 4;
    }
    return kLanes;
  }

 private:
  struct Quarter {
    uint32x4_t primes;
    uint32x4_t phases;  // SievingPrime::phase()
    uint32x4_t positions;
  };

  std::array<Quarter, kLanes / 4> quarters_{};
};

void mark_sparse_neon(std::span<const SievingPrime> primes, u64 first, u8* bytes, u32 length) {
  list_and_mark<NeonCursors, mark_listed_loop>({primes, &kNoPhase}, 0, first, bytes, length);
}

void mark_roots_neon(const patterns::RootSpan& roots, u64 first, u8* bytes, u32 length) {
  list_and_mark_roots<NeonCursors, mark_listed_loop>(roots, first, bytes, length);
}

u64 count_bits_neon(std::span<const u64> words) {
  constexpr std::size_t kWords = sizeof(neon::Line) / sizeof(u64);
  u64 count = 0;
  while (words.size() >= kWords) {
    const u64 lines = std::min<u64>(words.size() / kWords, neon::LineCounter::kMostLines);
    neon::LineCounter counter;
    for (u64 line = 0; line < lines; ++line) counter.add(neon::load_line(&words[line * kWords]));
    count += counter.total();
    words = words.subspan(lines * kWords);
  }
  return count + count_bits_loop(words);
}

PrimeCursor* find_offsets_neon(const OffsetFinder& finder, std::span<const u16> positions, u64 end,
                               PrimeCursor* out) {
  return finder.find(positions, end, out);
}

}  // namespace

// The compiler makes vector instructions of the portable pre-sieve by itself.
std::vector<VectorPath> available_paths() {
  VectorPath path = kPortablePath;
  path.name = "neon";
  path.instructions = InstructionSet::kNeon;
  path.mark_sparse = mark_sparse_neon;
  path.mark_roots = mark_roots_neon;
  path.count_bits = count_bits_neon;
  path.find_offsets = find_offsets_neon;
  return {path, kPortablePath};
}

}  // namespace warpsieve::cpu
