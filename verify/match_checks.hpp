#pragma once

#include "algorithms/patterns/query.hpp"
#include "verify/checks.hpp"

namespace warpsieve::verify {

/// Compares the list and the count of a query's matches with a plain loop over every n.
Comparison check_matches(const Subject& subject, const PatternQuery& query, WideRange range);

}  // namespace warpsieve::verify
