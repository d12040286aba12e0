// What the host needs to launch the sieve. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "kernels/scatter/tiles.hpp"
#include "math/range.hpp"
#include "math/sieving_prime.hpp"
#include "math/wheel.hpp"

namespace warpsieve::gpu {

/// Primes up to here are bit patterns in registers, and are in no list of sieving primes.
inline constexpr u32 kLargestPatternPrime = 31;

/// Lists of sieving primes are used in whole batches.
inline constexpr u32 kPrimeBatch = 128;

/// A segment is made of whole rows: one 32-bit word of results for each lane of a warp.
inline constexpr u32 kRowLength = 32 * kWarpSize;

/// A hit's key is its segment above this many bits of position.
inline constexpr u32 kPositionBits = 21;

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

/// The primes that every block visits, in order. Each lies below the range. The three tiers mark
/// in different ways, and end at multiples of kPrimeBatch.
struct PrimeTiers {
  const SievingPrime* primes = nullptr;
  u32 dense_end = 0;
  u32 medium_end = 0;
  u32 sparse_end = 0;
};

/// The multiples of the primes too large to visit, listed beforehand. A band is a segment.
struct Hits {
  Tiles tiles;
  u32 capacity = 0;             // in tiles; 0 if there are no such primes
  u32* tiles_needed = nullptr;  // more than `capacity` means that hits were dropped
};

struct SieveLaunch {
  SegmentGrid grid;
  PrimeTiers tiers;
  Hits hits;
  bool tests_survivors = false;  // for a range that is only lightly sieved
  u32 blocks = 0;                // they take the segments in turn
  u32 threads = 0;
  u32 dense_warps = 0;  // these begin with the small primes, and the others with the large
};

/// Adds the number of survivors to `*total`.
void count_survivors(const SieveLaunch& sieve, u64* total, StreamHandle stream);

/// Writes each segment's survivors to `length / 32` words of its own, but no row past the range.
/// In bit segments, bit j of word 32·row + lane stands for position 1024·row + 32·j + lane. In byte
/// segments the positions are in order. Not for Kernel::kMod30030Bits.
void store_survivors(const SieveLaunch& sieve, u32* planes, StreamHandle stream);

}  // namespace warpsieve::gpu
