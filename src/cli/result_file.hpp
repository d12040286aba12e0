#pragma once

#include "cli/arguments.hpp"
#include "cli/plots/chart.hpp"
#include "platform/files/checksum.hpp"
#include "platform/files/output_file.hpp"

namespace warpsieve::cli {

/// A file that a command makes from a job's results, such as a plot. It is opened before the job,
/// so that it fails early, and it appears whole or not at all.
///
/// A finished job may be run again from its checkpoint. Its file is then there already, and is
/// accepted if it has the very bytes that this run would write.
class ResultFile {
 public:
  ResultFile(const files::Target& target, const std::optional<std::string>& checkpoint);

  void write(std::string_view text);
  /// The header has the size that the target gives. It goes before all that was written.
  void commit(std::string_view header = {});

 private:
  std::string path_;
  std::optional<files::OutputFile> file_;
  std::optional<std::string> held_;                 // for a stream, until its header is known
  std::optional<files::RunningChecksum> expected_;  // of a file that is there already
};

/// The file of a command's --plot, if one is asked for.
class PlotFile {
 public:
  explicit PlotFile(const Arguments& given);

  explicit operator bool() const { return file_.has_value(); }
  void save(const plots::Chart& chart);

 private:
  std::optional<ResultFile> file_;
};

}  // namespace warpsieve::cli
