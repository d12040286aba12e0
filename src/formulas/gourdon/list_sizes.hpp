// How many composites the lists hold, and so where they should start and how much room they take.
#pragma once

#include "formulas/gourdon/plan.hpp"

namespace warpsieve::gourdon {

/// About what share of the numbers near m are composites with no factor up to p, from logarithms.
double composite_density(double log_m, double log_p);

/// At most `lists` lists, each shorter than the last by the same factor.
ListFloors choose_floors(const Plan& plan, u32 lists);

/// A little over the bytes that the lists and their rank tables take. Without composites, the
/// tables end at y.
u64 list_bytes(const Parameters& parameters, u32 composite_lists);

}  // namespace warpsieve::gourdon
