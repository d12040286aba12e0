// The checks that the host and device versions of a stage share. Each throws RequestError.
#pragma once

#include "math/integers.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::stages {

void check_bitset(u64 words, u64 bit_count);
void check_grouping(u64 keys, Banding banding, u64 grouped, u64 run_ends);
void check_search(u64 keys, u64 queries, u64 answers);
void check_matrix(u64 keys, u64 rows, u64 columns);

}  // namespace warpsieve::stages
