#pragma once

#include "sieve/engine.hpp"
#include "sieve/table/table_file.hpp"

namespace warpsieve::tables {

/// A stored table as a source of primes. It reads only the blocks that a question needs.
Engine make_engine(const std::shared_ptr<TableFile>& file, u32 threads);

}  // namespace warpsieve::tables
