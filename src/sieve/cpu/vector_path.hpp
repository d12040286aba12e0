#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "math/prime_bits.hpp"
#include "sieve/cpu/presieve.hpp"

namespace warpsieve::cpu {

/// What an algorithm's own loops may use beside a path's.
enum class InstructionSet { kPortable, kAvx2, kAvx512WithPopcount, kNeon };

struct OffsetFinder;
struct PrimeCursor;

/// A medium prime, and the position of its next multiple.
struct MediumCursor {
  u32 position;
  u32 prime;
};

/// Medium cursors are moved this many at a time, since one alone would wait on its own marks.
inline constexpr u32 kMediumGroup = 4;

/// The loops that gain from one instruction set.
struct VectorPath {
  std::string_view name;
  InstructionSet instructions;

  /// A table costs a load for each vector, so with wider vectors, tables pay for larger primes.
  u32 presieve_limit;

  /// Writes the progression's patterns to `bytes`, and may go on to the end of their last stripe.
  void (*presieve)(std::span<const PatternTable> tables, u64 first, std::span<u8> bytes);

  /// Moves whole groups of cursors on to about `end`, and sets the bits that they pass. For the
  /// last block, that is all bits below `end`.
  using MarkMedium = void (*)(std::span<MediumCursor> cursors, u8* bytes, u32 end, bool is_last);
  MarkMedium mark_medium;

  /// Set the bits of the primes' multiples, or of the roots, below `length`. They may set bit
  /// `length` too.
  void (*mark_sparse)(std::span<const SievingPrime> primes, u64 first, u8* bytes, u32 length);
  void (*mark_roots)(const patterns::RootSpan& roots, u64 first, u8* bytes, u32 length);

  u64 (*count_bits)(std::span<const u64> words);

  /// Returns the end of the primes. It may write up to kSparePrimes more.
  u64* (*write_primes)(const PrimeBits& bits, u64* out);
  static constexpr u32 kSparePrimes = 32;

  /// OffsetFinder::find(), if the processor is known to fuse products and sums.
  using FindOffsets = PrimeCursor* (*)(const OffsetFinder& finder, std::span<const u16> positions,
                                       u64 end, PrimeCursor* out);
  FindOffsets find_offsets = nullptr;
};

extern const VectorPath kPortablePath;

/// The paths that this processor can run, the fastest first.
std::vector<VectorPath> available_paths();

/// Both take the quickest path, and leave out 2, 3 and 5, which have no bits.
u64 count_bits(const PrimeBits& bits);
u64* write_primes(const PrimeBits& bits, u64* out);  // returns their end

}  // namespace warpsieve::cpu
