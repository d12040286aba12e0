#pragma once

#include "cli/run.hpp"

namespace warpsieve::cli {

void print_nth(Run& run, const NthQuery& query);

}  // namespace warpsieve::cli
