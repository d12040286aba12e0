#pragma once

#include "algorithms/counting/nth.hpp"
#include "cli/arguments.hpp"

namespace warpsieve::cli {

void print_nth_prime(const NthQuery& query, const EngineOptions& options,
                     const ReportArguments& wishes);

}  // namespace warpsieve::cli
