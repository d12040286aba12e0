#pragma once

#include <algorithm>
#include <vector>

#include "cli/process.hpp"
#include "support/catch.hpp"

namespace warpsieve::test {

/// Shell commands, each with what it should print.
using Cases = std::vector<std::pair<std::string, std::string>>;

inline void check_outputs(const Cases& cases) {
  for (const auto& [command, output] : cases) {
    CAPTURE(command);
    const Outcome outcome = run(command);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == output);
    CAPTURE(outcome.err);
    CHECK(outcome.err.empty());
  }
}

inline void check_refusals(int status, const Cases& cases) {
  for (const auto& [command, cause] : cases) {
    CAPTURE(command);
    const Outcome outcome = run(command);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, cause));
    CHECK(std::ranges::count(outcome.err, '\n') <= 2);
  }
}

}  // namespace warpsieve::test
