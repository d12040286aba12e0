#pragma once

#include "cli/arguments.hpp"
#include "questions/nth.hpp"

namespace warpsieve::cli {

void print_nth_prime(const NthQuery& query, const EngineOptions& options,
                     const ReportArguments& wishes);

}  // namespace warpsieve::cli
