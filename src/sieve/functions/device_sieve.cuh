// The sieve of a function on a GPU. A block marks one segment in shared memory.
#pragma once

#include "kernels/block/warp.cuh"
#include "sieve/functions/device_sieve.hpp"

namespace warpsieve::functions {

/// A word of narrow cells.
struct SharedWord {
  u32 address;
};

struct AtomicOps {
  static __device__ void add(SharedWord word, u32 term) { gpu::shared_add(word.address, term); }
  static __device__ void set_bits(SharedWord word, u32 bits) { gpu::shared_or(word.address, bits); }
  static __device__ void add(u32& field, u32 term) { atomicAdd(&field, term); }
  static __device__ void lower(u32& field, u32 most) { atomicMin(&field, most); }
  static __device__ void raise(u32& field, u32 least) { atomicMax(&field, least); }

  template <class Field>
  static __device__ void multiply(Field& field, Field factor) {
    using Bits = std::conditional_t<sizeof(Field) == 4, unsigned, unsigned long long>;
    auto* const target = reinterpret_cast<Bits*>(&field);
    for (Bits old = *target;;) {
      const Bits product = same_bits<Bits>(same_bits<Field>(old) * factor);
      const Bits found = atomicCAS(target, old, product);
      if (found == old) return;
      old = found;
    }
  }
};

/// Cells that are narrower than a word are marked through the word that holds them.
template <class F>
class SharedCells {
 public:
  using Cell = typename F::Cell;

  __device__ SharedCells(Cell* cells, const Segment& segment)
      : cells_(cells), address_(gpu::pinned_address(cells)), segment_(segment) {}

  /// A thread has several loads under way at once.
  __device__ void copy_pattern(const void* pattern, const Modulus& period) const {
    constexpr u32 kLoads = 32 / sizeof(Word);
    const u32 step = blockDim.x * kInWord % period.value;
    u32 at = (period.phase(segment_) + threadIdx.x * kInWord) % period.value;
    const auto* const from = static_cast<const Word*>(pattern);
    const u32 end = divide_up(segment_.size, kInWord);
    for (u32 first = threadIdx.x; first < end; first += kLoads * blockDim.x) {
      std::array<Word, kLoads> loaded;
#pragma unroll
      for (Word& word : loaded) {
        if constexpr (kInWord == 1) {
          word = from[at];
        } else {
          word = shift_pair(from[at / kInWord], from[at / kInWord + 1], at * kBits);
        }
        at += step;
        at = std::min(at, at - period.value);
      }
#pragma unroll
      for (u32 i = 0; i < kLoads; ++i) {
        const u32 word = first + i * blockDim.x;
        if (word < end) reinterpret_cast<Word*>(cells_)[word] = loaded[i];
      }
    }
  }

  /// Some threads share the multiples, in rounds that span the modulus in words. Neighbouring
  /// threads thus mark different banks if that is odd, and a thread's shifts never change.
  template <bool IsPrime>
  __device__ void mark_together(const Power& mark, u32 member, u32 members) const {
    const u32 step = mark.modulus.value;
    const Cell effect = F::effect(mark.prime, mark.power);
    const u32 first = mark.modulus.first_multiple(segment_) + member * kInWord * step;
    u32 ahead = 0;
#pragma unroll 1
    for (; first + ahead * kInWord + (kInWord - 1) * step < segment_.size;
         ahead += members * step) {
#pragma unroll
      for (u32 i = 0; i < kInWord; ++i) mark_cell<IsPrime>(first + i * step, effect, ahead);
    }
    if constexpr (kInWord != 1) mark_from<IsPrime>(first + ahead * kInWord, step, effect);
  }

  /// Most large primes miss, so their effect is worked out only if they do not.
  template <bool IsPrime>
  __device__ void mark_alone(const Power& mark) const {
    const u32 first = mark.modulus.first_multiple(segment_);
    if (first < segment_.size)
      mark_from<IsPrime>(first, mark.modulus.value, F::effect(mark.prime, mark.power));
  }

  __device__ void mark(const Hit& hit) const {
    hit.power == 1 ? mark_cell<true>(hit.cell, F::effect(hit.prime, 1))
                   : mark_cell<false>(hit.cell, F::effect(hit.prime, hit.power));
  }

 private:
  static constexpr u32 kBits = 8 * sizeof(Cell);
  static constexpr u32 kInWord = kBits < 32 ? 32 / kBits : 1;
  using Word = std::conditional_t<kInWord == 1, Cell, u32>;

  template <bool IsPrime>
  __device__ void mark_from(u32 at, u32 step, Cell effect) const {
#pragma unroll 1
    for (; at < segment_.size; at += step) mark_cell<IsPrime>(at, effect);
  }

  template <bool IsPrime>
  __device__ void mark_cell(u32 at, Cell effect, u32 words_ahead = 0) const {
    if constexpr (kInWord == 1) {
      F::template mark<AtomicOps, IsPrime>(cells_[at + words_ahead], effect);
    } else {
      const SharedWord word{address_ + at / kInWord * 4 + words_ahead * 4};
      F::template mark<AtomicOps, IsPrime>(word, u32{effect} << at % kInWord * kBits);
    }
  }

  Cell* cells_;
  u32 address_;
  Segment segment_;
};

/// The shares of all tiers are dealt to the threads in one turn after another.
template <class F, bool IsPrime>
__device__ void mark_tiers(const SharedCells<F>& cells, const Tiers& tiers, auto power_at) {
  u32 share = threadIdx.x;
  u32 begin = 0;
#pragma unroll 1
  for (u32 tier = 0; tier < Tiers::kCount; begin = tiers.ends[tier++]) {
    const u32 members = Tiers::members_in(tier);
    const u32 shares = (tiers.ends[tier] - begin) * members;
    for (; share < shares; share += blockDim.x) {
      cells.template mark_together<IsPrime>(power_at(begin + (share >> (Tiers::kCount - tier))),
                                            share & (members - 1), members);
    }
    share -= shares;
  }

  constexpr u32 kLoads = IsPrime ? 4 : 1;
  for (u32 first = begin + share; first < tiers.all; first += kLoads * blockDim.x) {
    std::array<Power, kLoads> loaded;
#pragma unroll
    for (u32 i = 0; i < kLoads; ++i)
      loaded[i] = power_at(std::min(first + i * blockDim.x, tiers.all - 1));
#pragma unroll
    for (u32 i = 0; i < kLoads; ++i) {
      if (first + i * blockDim.x < tiers.all) cells.template mark_alone<IsPrime>(loaded[i]);
    }
  }
}

/// Marks the block's segment, whose cells all its threads can then read.
template <class F>
__device__ Segment sieve_segment(const SieveLaunch& launch, typename F::Cell* memory) {
  const Segment segment = launch.grid.segment(blockIdx.x);
  const SharedCells<F> cells(memory, segment);
  cells.copy_pattern(launch.pattern, launch.period);
  __syncthreads();
  mark_tiers<F, true>(cells, launch.prime_tiers, [&](u32 i) {
    const Modulus modulus = launch.primes[i];
    return Power{modulus, modulus.value, 1};
  });
  mark_tiers<F, false>(cells, launch.power_tiers, [&](u32 i) { return launch.powers[i]; });
  const Hit* const hits = launch.hits.hits + u64{blockIdx.x} * launch.hits.room;
  for (u32 i = threadIdx.x; i < launch.hits.counts[blockIdx.x]; i += blockDim.x)
    cells.mark(hits[i]);
  __syncthreads();
  return segment;
}

}  // namespace warpsieve::functions
