#pragma once

#include <string_view>

namespace warpsieve::cli {

/// Writes to standard output. Throws MachineError if that fails.
void print_result(std::string_view text);

/// Writes to standard error, where a failure has nobody left to tell.
void print_note(std::string_view text) noexcept;
void print_error(std::string_view message) noexcept;

}  // namespace warpsieve::cli
