// The man page and the bash completion, which are made from the commands' option tables.
#pragma once

#include "cli/command.hpp"

namespace warpsieve::cli {

using Commands = std::vector<std::unique_ptr<Command>>;

/// The file's text, with the man page's sections for a line that ends in @COMMANDS@, and the
/// completion's table for one that ends in @CHOICES@.
std::string filled_template(const std::string& path, const Commands& commands);

}  // namespace warpsieve::cli
