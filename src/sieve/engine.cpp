#include "sieve/engine.hpp"

#include <fmt/format.h>

#include "warpsieve/errors.hpp"

namespace warpsieve {

void Coverage::require(WideRange wanted) const {
  if (table.empty() || (wanted.start >= range.start && wanted.stop <= range.stop)) return;
  const std::string numbers = wanted.start == wanted.stop
                                  ? fmt::format("{}", wanted.start)
                                  : fmt::format("all of {} to {}", wanted.start, wanted.stop);
  throw RequestError(
      fmt::format("{} covers {} to {}, and not {}\nLeave out --table to sieve instead.", table,
                  range.start, range.stop, numbers));
}

std::string describe(const Engine& engine) {
  return engine.name + " (" + engine.source->kernel() + ")";
}

}  // namespace warpsieve
