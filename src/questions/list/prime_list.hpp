// A list of primes or matches as the bytes of a file.
#pragma once

#include "matches/selection.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve {

enum class ListFormat { kText, kU64, kNpy };

struct ListShape {
  Selection query;
  ListFormat format = ListFormat::kText;
  std::string heading;  // a line above a text
};

/// The first bytes of a file, which depend on all that follows them.
constexpr u64 list_header_bytes(ListFormat format) { return format == ListFormat::kNpy ? 128 : 0; }

/// A lower bound on the size of the list, for refusing one that cannot fit. Throws RequestError if
/// the format cannot hold the members.
u64 least_list_bytes(WideRange range, const ListShape& shape);

/// Returns the number of matches.
u64 write_list(const Scheduler& scheduler, WideRange range, const ListShape& shape,
               const files::ByteSink& sink);

}  // namespace warpsieve
