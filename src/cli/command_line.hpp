#pragma once

#include "cli/command.hpp"

namespace warpsieve::cli {

/// Runs the command that the arguments name, or prints the help or version that they ask for.
ExitStatus run_command_line(const std::vector<std::string>& given);

}  // namespace warpsieve::cli
