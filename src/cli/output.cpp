#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "cli/progress.hpp"
#include "cli/ranks.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {

void print_result(std::string_view text) {
  if (is_follower()) return;
  const auto lock = make_way_for(STDOUT_FILENO);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw MachineError("cannot write to standard output: " +
                       std::generic_category().message(errno));
  }
}

void print_note(std::string_view text) noexcept {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_error(std::string_view message) noexcept {
  const auto lock = make_way_for(STDERR_FILENO);
  print_note("warpsieve: ");
  print_note(message);
  print_note("\n");
}

}  // namespace warpsieve::cli
