#pragma once

#include <fmt/core.h>

#include "cli/plots/chart.hpp"
#include "cli/ranks.hpp"
#include "platform/files/output_file.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {

/// The file of --plot, if one is asked for. It is opened before the job, so that it fails early.
class PlotFile {
 public:
  PlotFile(const std::optional<std::string>& path, bool replace) {
    if (!path) return;
    if (!path->ends_with(".svg"))
      throw RequestError(fmt::format("--plot writes SVG, so '{}' should end in .svg", *path));
    if (!is_helper()) file_.emplace(files::Target{*path, replace});
  }

  explicit operator bool() const { return file_.has_value(); }

  void save(const plots::Chart& chart) {
    const std::string svg = plots::to_svg(chart);
    file_->write(files::bytes_of(svg));
    file_->commit();
  }

 private:
  std::optional<files::OutputFile> file_;
};

}  // namespace warpsieve::cli
