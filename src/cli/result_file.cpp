#include "cli/result_file.hpp"

#include "cli/ranks.hpp"
#include "cli/shared_options.hpp"

namespace warpsieve::cli {

ResultFile::ResultFile(const files::Target& target, const std::optional<std::string>& checkpoint)
    : path_(target.path) {
  namespace fs = std::filesystem;
  if (is_follower()) return;
  if (checkpoint && fs::exists(*checkpoint) && fs::is_regular_file(path_) && !target.replace) {
    expected_.emplace();
  } else {
    file_.emplace(target);
  }
}

void ResultFile::write(std::string_view text) {
  if (file_) file_->write(files::bytes_of(text));
  if (expected_) expected_->add(files::bytes_of(text));
}

void ResultFile::commit() {
  if (file_) file_->commit();
  if (!expected_) return;
  const auto stored = files::Descriptor::for_reading(path_);
  files::RunningChecksum found;
  stored.copy_to([&](std::span<const u8> bytes) { found.add(bytes); }, 0, stored.size());
  if (found.value() != expected_->value()) files::refuse_to_replace(path_);
}

PlotFile::PlotFile(const Arguments& given, const Option& option) {
  const std::optional<std::string> path = given.text(option);
  if (!path) return;
  if (!path->ends_with(".svg"))
    throw RequestError("--plot writes SVG, so '" + *path + "' should end in .svg");
  if (!is_follower())
    file_.emplace(files::Target{*path, given.has(kForce)}, given.text(kCheckpoint));
}

void PlotFile::save(const plots::Chart& chart) {
  file_->write(plots::to_svg(chart));
  file_->commit();
}

}  // namespace warpsieve::cli
