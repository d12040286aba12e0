// The groups of options that commands share.
#pragma once

#include "api/solver_options.hpp"
#include "cli/command.hpp"
#include "cli/lists/read_list.hpp"
#include "cli/option_values.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve::cli {

struct RangeArguments {
  std::vector<std::string> bounds;
  std::optional<std::string> distance;

  void declare(Options& options);
  bool given() const { return !bounds.empty() || distance; }
  Range range() const { return *read(64).narrow(); }
  WideRange wide_range() const { return read(128); }

  /// Refuses numbers of more bits, which are 64 or 128.
  WideRange read(u32 bits) const;
};

struct EngineArguments {
  std::optional<std::string> engine;
  std::optional<std::string> kernel;
  std::optional<std::string> table;
  std::optional<std::string> device;
  std::optional<std::string> threads;
  std::optional<std::string> memory;

  void declare(Options& options);
  SolverOptions options() const;
};

/// For the commands that can count without sieving.
struct MethodArguments {
  std::optional<std::string> name;
  bool double_check = false;
  bool is_declared = false;

  void declare(Options& options);
  void declare_double_check(Options& options);
  Method method() const;
};

struct ReportArguments {
  bool json = false;
  bool time = false;
  bool quiet = false;
  bool header = false;

  void declare(Options& options);
  /// For the commands whose result is a table.
  void declare_header(Options& options);
};

/// An option that names a file to write, and --force.
struct FileArguments {
  std::string names;
  std::string value_name;
  std::string help;
  std::optional<std::string> path;
  bool force = false;

  void declare(Options& options);
};

/// -o and --force.
FileArguments output_arguments();

Option checkpoint_option(std::optional<std::string>& path);

/// If `path` is "-": refuses bytes for a terminal, and a report that would mix with the output.
void check_standard_output(const std::string& path, bool is_binary, const ReportArguments& wishes);

/// An option that names a list to read, with --column and --skip.
struct ListArguments {
  std::string name;
  std::string help;
  std::optional<std::string> path;
  std::optional<std::string> column;
  std::optional<std::string> skip;

  void declare(Options& options);
  std::optional<lists::ListFile> file() const;
};

}  // namespace warpsieve::cli
