// The constants of the easy leaves that need more than the first slab of primes.
#pragma once

#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/workers.hpp"

namespace warpsieve::gourdon {

/// `Processor` has the type Primes, which owns a `list`, and:
///   make(slab)      the Primes of a slab
///   sum(tile)       the constants of all primes of a tile
///   total_of(list)  the sum of f over a list, as the counts of a Sum
template <class Sum, class Processor>
class TileTerm {
 public:
  template <class Machine>
  TileTerm(const TermWork& work, Machine& machine) : work_(work), processor_{work, machine} {}

  Sum sum(const WorkUnit& unit) {
    Sum total;
    for (u64 index = unit.indices.start; index <= unit.indices.stop; ++index) {
      work_.append(total, sum_tile(index));
      if (unit.progress) unit.progress({index, index});
    }
    return total;
  }

 private:
  using Primes = typename Processor::Primes;

  Sum sum_tile(u64 index) {
    const auto [run_slab, bound_slab] = work_.plan.tile_at(index);
    if (runs_.list.slab != run_slab) {
      runs_ = primes_ = {};
      runs_ = processor_.make(run_slab);
      primes_ = run_slab.after == 0 ? runs_ : processor_.make(work_.cube_root_slab());
    }
    const Primes bounds = processor_.make(bound_slab);
    EasyTile tile{primes_.list, runs_.list, bounds.list};
    if (run_slab.after != 0) tile.primes.slab.last = work_.plan.cube_root;
    Sum part = processor_.sum(tile);
    if (run_slab.after != 0) return part;

    // Any two primes beyond the first slab make a leaf of 1. Merging adds those of different slabs.
    work_.append(part, processor_.sum({bounds.list, bounds.list, bounds.list}));
    part.counts = processor_.total_of(bounds.list);
    part.weights.assign(part.counts.begin(), part.counts.end());
    return part;
  }

  TermWork work_;
  Processor processor_;
  Primes runs_;
  Primes primes_;
};

}  // namespace warpsieve::gourdon
