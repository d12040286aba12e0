#pragma once

#include <string_view>

namespace warpsieve::cli {

/// Writes to standard output. Throws MachineError if that fails.
void print_result(std::string_view text);

/// Writes to standard error, and ignores a failure, which could not be reported.
void print_note(std::string_view text) noexcept;
void print_error(std::string_view message) noexcept;

}  // namespace warpsieve::cli
