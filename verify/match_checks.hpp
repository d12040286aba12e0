#pragma once

#include "matches/selection.hpp"
#include "verify/checks.hpp"

namespace warpsieve::verify {

/// Compares the list and the count of a query's matches with a plain loop over every n.
Comparison check_matches(const Subject& subject, const Selection& query, WideRange range);

}  // namespace warpsieve::verify
