// A list of primes or tuplets as the bytes of a file.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

enum class ListFormat { kText, kU64, kNpy };

/// Safely under the size of the list, for refusing one that cannot fit.
u64 least_list_bytes(Range range, u32 k, ListFormat format);

/// Returns the number of k-tuplets.
u64 write_list(const Crew& crew, const Job& job, u32 k, ListFormat format,
               const files::ByteSink& sink);

}  // namespace warpsieve
