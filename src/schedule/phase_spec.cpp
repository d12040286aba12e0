#include "schedule/phase_spec.hpp"

#include <fmt/format.h>

namespace warpsieve {

Range CostModel::prefix(Range indices, double most) const {
  u64 low = indices.start;
  for (u64 high = indices.stop; low < high;) {
    const u64 middle = high - (high - low) / 2;
    if (weight({indices.start, middle}) <= most) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return {indices.start, low};
}

Range PhaseSpec::aligned(Range unit, Range remaining) const {
  if (unit.stop == remaining.stop) return unit;
  const u128 end =
      std::max(round_down(u128{unit.stop} + 1, grain), round_up(u128{unit.start} + 1, grain));
  return {unit.start, static_cast<u64>(std::min<u128>(end - 1, remaining.stop))};
}

std::string PhaseSpec::describe() const {
  return fmt::format("'{}' from {} to {}", id, indices.start, indices.stop);
}

}  // namespace warpsieve
