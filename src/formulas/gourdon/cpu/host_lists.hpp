#pragma once

#include "formulas/gourdon/plan.hpp"
#include "platform/pages.hpp"

namespace warpsieve::gourdon {

/// The lists of math/tables.hpp in host memory.
class HostLists {
 public:
  /// So many entries past the end of a list can be read.
  static constexpr u32 kSpareEntries = 16;

  /// Without floors there are only the primes.
  HostLists(const Plan& plan, Slab slab, const ListFloors& floors, u32 threads);

  Tables tables() const { return {lists_.front(), lists_.data() + 1}; }

 private:
  Pages ranks_;
  Pages entries_;
  std::vector<CompositeList> lists_;  // the primes come first
};

}  // namespace warpsieve::gourdon
