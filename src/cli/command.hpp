#pragma once

#include "cli/arguments.hpp"

namespace warpsieve::cli {

/// For a command that gets to its end. Otherwise the status comes from an exception.
enum class ExitStatus { kDone = 0, kWrongData = 1, kWrongRequest = 2 };

struct Command {
  std::string name;  // empty for what runs when no command is named
  std::string summary;
  std::string example;
  Options options;  // in the order of the help
  ExitStatus (*run)(const Arguments& given);

  std::string call() const { return name.empty() ? "warpsieve" : "warpsieve " + name; }
};

using Commands = std::vector<Command>;

/// Runs the command that the words name, or prints the help or version that they ask for.
ExitStatus run_command_line(const Words& given);

/// The file's text, with the man page's sections for a line that ends in @COMMANDS@, and the
/// completion's table for one that ends in @CHOICES@.
std::string filled_template(const std::string& path, const Commands& commands);

}  // namespace warpsieve::cli
