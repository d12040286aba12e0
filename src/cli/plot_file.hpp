#pragma once

#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "cli/plots/chart.hpp"
#include "cli/ranks.hpp"
#include "cli/result_file.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {

/// The file of --plot, if one is asked for.
class PlotFile {
 public:
  PlotFile(const std::optional<std::string>& path, bool replace,
           const std::optional<std::string>& checkpoint) {
    if (!path) return;
    if (!path->ends_with(".svg"))
      throw RequestError(fmt::format("--plot writes SVG, so '{}' should end in .svg", *path));
    if (!is_follower()) file_.emplace(files::Target{*path, replace}, checkpoint);
  }

  explicit operator bool() const { return file_.has_value(); }

  void save(const plots::Chart& chart) {
    file_->write(plots::to_svg(chart));
    file_->commit();
  }

 private:
  std::optional<ResultFile> file_;
};

}  // namespace warpsieve::cli
