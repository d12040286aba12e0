// The groups of options that commands share, and what their texts mean.
#pragma once

#include "cli/command.hpp"
#include "engines/options.hpp"
#include "math/range.hpp"

namespace warpsieve::cli {

/// Parses a number, and names the option in any error.
u64 number_for(std::string_view option, std::string_view text);

struct RangeArguments {
  std::vector<std::string> bounds;
  std::optional<std::string> distance;

  void declare(Options& options);
  bool given() const { return !bounds.empty() || distance; }
  Range range() const;
};

struct EngineArguments {
  std::optional<std::string> engine;
  std::optional<std::string> kernel;
  std::optional<std::string> device;
  std::optional<std::string> threads;
  std::optional<std::string> memory;

  void declare(Options& options);
  EngineOptions options() const;
};

struct ReportArguments {
  bool json = false;
  bool time = false;
  bool quiet = false;

  void declare(Options& options);
};

}  // namespace warpsieve::cli
