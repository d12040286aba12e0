#pragma once

#include "formulas/gourdon/cpu/terms.hpp"
#include "formulas/gourdon/math/weighted_terms.hpp"
#include "formulas/gourdon/tiles.hpp"
#include "platform/threads.hpp"

namespace warpsieve::gourdon {

template <class Sum>
struct HostTiles {
  using Primes = HostPrimes;

  HostPrimes make(Slab slab) const { return {work, slab, threads}; }

  Sum sum(const EasyTile& tile) const {
    constexpr u64 kPiece = 1U << 20;
    const Slab slab = tile.primes.slab;
    std::vector<Sum> pieces(divide_up(slab.width(), kPiece));
    parallel_for(pieces.size(), threads, [&](u64 i) {
      const u64 low = slab.after + i * kPiece;
      add_constants(work, tile, low, low + kPiece, pieces[i]);
    });
    Sum total;
    for (const Sum& piece : pieces) work.append(total, piece);
    return total;
  }

  auto total_of(const PrimeList& primes) const {
    const u32 size = primes.rank(primes.slab.last);
    if constexpr (std::is_same_v<Sum, LeafSum>) {
      return std::vector<u64>{size};
    } else {
      std::vector<WideSum> total(work.weighted->classes().size);
      with_weighting(work.weight(), [&]<class W>() {
        for (u32 own = 0; own < total.size(); ++own)
          total[own] = {RunningWeights<W>{work.weighted->classes(), primes}.at(size, own)};
      });
      return total;
    }
  }

  TermWork work;
  u32 threads;
};

template <class Sum>
Worker<Sum> tile_worker(const TermWork& work, const Engine& engine) {
  return {[tiles = std::make_shared<TileTerm<Sum, HostTiles<Sum>>>(work, engine.threads)](
              const WorkUnit& unit) { return tiles->sum(unit); },
          work.profile.weight({1, 1})};
}
}  // namespace warpsieve::gourdon
