// A vector of sparse primes at a time lists its hits, and a plain loop then marks the list. No
// branch depends on whether a prime hits. Each instruction set has cursors of its own.
#pragma once

#include <utility>

#include "sieve/cpu/vector_loops.hpp"

namespace warpsieve::cpu {

inline constexpr u32 kListedHits = 256;

/// The primes come from beyond the L2 cache, and the hardware's prefetcher cannot keep up.
inline constexpr std::size_t kLookAhead = 512;

[[gnu::always_inline]] inline void mark_listed_loop(std::span<const u32> hits, u8* bytes) {
#pragma GCC unroll 8
  for (const u32 hit : hits) set_bit(bytes, hit);
}

/// The phases of neighbouring primes lie `spacing` apart. `MarkListed` has mark_listed_loop().
template <class Cursors, auto MarkListed>
[[gnu::always_inline]] inline void list_and_mark(patterns::RootSpan roots, std::size_t spacing,
                                                 u64 first, u8* bytes, u32 length) {
  constexpr u32 kLanes = Cursors::kLanes;
  auto& [primes, phases, members] = roots;
  std::array<u32, kListedHits + kLanes> hits;
  std::size_t listed = 0;
  for (; primes.size() >= kLanes; primes = primes.subspan(kLanes), phases += kLanes * spacing) {
    const SievingPrime* const ahead = &primes[std::min(kLookAhead, primes.size() - kLanes)];
    for (u32 lane = 0; lane < kLanes; lane += 4) __builtin_prefetch(ahead + lane);

    Cursors cursors(primes.data(), first);
    const u32 least = primes.front().value();  // which has the most hits
    for (u32 member = 0; member < members; ++member) {
      cursors.start(phases + member, spacing);
      for (u32 reach = 0; reach < length; reach += least) {
        listed += cursors.list_and_advance(length, &hits[listed]);
        if (listed >= kListedHits) MarkListed({hits.data(), std::exchange(listed, 0)}, bytes);
      }
    }
  }
  MarkListed({hits.data(), listed}, bytes);
  spacing == 0 ? mark_sparse_loop(primes, first, bytes, length)
               : mark_roots_loop(roots, first, bytes, length);
}

/// A lone member's phases lie side by side, and so are loaded as one vector.
template <class Cursors, auto MarkListed>
[[gnu::always_inline]] inline void list_and_mark_roots(const patterns::RootSpan& roots, u64 first,
                                                       u8* bytes, u32 length) {
  if (roots.members == 1) return list_and_mark<Cursors, MarkListed>(roots, 1, first, bytes, length);
  list_and_mark<Cursors, MarkListed>(roots, roots.members, first, bytes, length);
}

/// A prime's multiples are the roots of the member n.
inline constexpr u32 kNoPhase = 0;

}  // namespace warpsieve::cpu
