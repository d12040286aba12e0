// What the host needs to launch the sieve. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "kernels/scatter/tiles.hpp"
#include "kernels/sieve/hits.hpp"
#include "kernels/sieve/layer_prime.hpp"
#include "math/range.hpp"
#include "math/sieving_prime.hpp"
#include "math/wheel.hpp"

namespace warpsieve::gpu {

/// Primes up to here are bit patterns in registers, and are in no list of sieving primes.
inline constexpr u32 kLargestPatternPrime = 31;

/// Segments of bits have patterns for a few of the listed primes too.
constexpr u32 largest_pattern_prime(u32 positions_per_byte) {
  return positions_per_byte == 1 ? kLargestPatternPrime : 61;
}

/// Lists of sieving primes are used in whole batches.
inline constexpr u32 kPrimeBatch = 128;
inline constexpr u32 kSingleHitBatch = 2 * kPrimeBatch;

/// A segment is made of whole rows: one 32-bit word of results for each lane of a warp.
inline constexpr u32 kRowLength = 32 * kWarpSize;

/// No segment has more positions. The marking loops and the patterns rely on that.
inline constexpr u32 kLongestSegment = 1U << 21;

/// A member of the kernel family: a wheel and a way of marking. Its value is the wheel's modulus.
enum class Kernel : u32 {
  kMod6Bytes = 6,
  kMod30Bits = 30,
  kMod2310Bits = 2310,
  kMod30030Bits = 30030
};

constexpr u32 modulus_of(Kernel kernel) { return static_cast<u32>(kernel); }
constexpr u32 classes_of(Kernel kernel) { return class_count(modulus_of(kernel)); }
constexpr u32 positions_per_byte(Kernel kernel) { return kernel == Kernel::kMod6Bytes ? 1 : 8; }

/// A layer of these has enough segments to repay a list of LayerPrimes.
constexpr bool has_layer_primes(Kernel kernel) { return modulus_of(kernel) >= 2310; }

/// How one launch cuts a range into segments. Segment s has `length`
/// positions of class s % classes, in layer s / classes; each layer follows the one before.
struct SegmentGrid {
  Kernel kernel = Kernel::kMod6Bytes;
  Range range;
  u32 length = 0;
  u32 layers = 0;

  constexpr u32 segments() const { return layers * classes_of(kernel); }

  /// Layer 0 starts here, which is also the start of a word of PrimeBits.
  constexpr u64 base() const { return base_for(range.start, modulus_of(kernel)); }

  static constexpr u64 base_for(u64 start, u32 modulus) {
    return round_down(start, modulus == 6 ? 240 : 8 * modulus);
  }

  /// The room that store_survivors() needs.
  constexpr u64 plane_words() const { return u64{segments()} * length / 32; }
};

/// Where each way of marking ends in the list of the primes that every block visits. Each prime
/// lies below the range. All ends are multiples of kPrimeBatch.
struct Tiers {
  u32 begin = 0;  // the primes before this are patterns
  u32 dense_end = 0;
  u32 medium_end = 0;   // its primes are below 2^17
  u32 sparse_end = 0;   // from here, no prime is shorter than a segment
  u32 end = 0;          // a multiple of kSingleHitBatch further on
  u32 dense_warps = 0;  // these begin with the small primes, and the others with the large
};

struct SieveLaunch {
  SegmentGrid grid;
  const SievingPrime* primes = nullptr;
  const LayerPrime* layer_primes = nullptr;  // in their place, `tiers.end` for each layer
  Tiers tiers;
  Hits hits;
  bool tests_survivors = false;  // for a range that is only lightly sieved
  u32 blocks = 0;                // they take the segments in turn
  u32 threads = 0;
};

/// Adds the number of survivors to `*total`.
void count_survivors(const SieveLaunch& sieve, u64* total, StreamHandle stream);

/// Writes each segment's survivors to `length / 32` words of its own, but no row past the range.
/// In bit segments, bit j of word 32·row + lane stands for position 1024·row + 32·j + lane. In byte
/// segments the positions are in order. Not for Kernel::kMod30030Bits. The words are also added to
/// a checksum, if there is one.
void store_survivors(const SieveLaunch& sieve, u32* planes, u64* checksum, StreamHandle stream);

}  // namespace warpsieve::gpu
