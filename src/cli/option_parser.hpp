#pragma once

#include "cli/command.hpp"

namespace warpsieve::cli {

/// Fills in the targets of a command's options, or throws RequestError. If the arguments ask for
/// the help or the version, it returns that text instead.
std::optional<std::string> parse_options(Command& command, std::vector<std::string> arguments,
                                         const std::string& extra_help);

}  // namespace warpsieve::cli
