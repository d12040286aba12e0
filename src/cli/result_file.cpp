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
    if (target.header_bytes != 0 && file_->is_stream()) held_.emplace();
    if (!held_) write(std::string(target.header_bytes, '\0'));
  }
}

void ResultFile::write(std::string_view text) {
  if (held_) return void(*held_ += text);
  if (file_) file_->write(files::bytes_of(text));
  if (expected_) expected_->add(files::bytes_of(text));
}

void ResultFile::commit(std::string_view header) {
  if (held_) {
    file_->write(files::bytes_of(header));
    file_->write(files::bytes_of(*held_));
  } else if (file_ && !header.empty()) {
    file_->rewrite_start(files::bytes_of(header));
  }
  if (file_) file_->commit();
  if (!expected_) return;
  const auto stored = files::Descriptor::for_reading(path_);
  files::Bytes start(header.size());
  stored.read_at(0, start);
  if (files::text_in(start) != header || stored.size() < header.size())
    files::refuse_to_replace(path_);
  files::RunningChecksum found;
  stored.copy_to([&](std::span<const u8> bytes) { found.add(bytes); }, header.size(),
                 stored.size() - header.size());
  if (found.value() != expected_->value()) files::refuse_to_replace(path_);
}

PlotFile::PlotFile(const Arguments& given) {
  const std::optional<std::string> path = given.text(kPlot);
  if (!path) return;
  if (!path->ends_with(".svg"))
    throw RequestError("--plot writes SVG, so '" + *path + "' should end in .svg");
  if (path == given.text(kOutput)) throw RequestError("-o and --plot name the same file");
  if (!is_follower())
    file_.emplace(files::Target{*path, given.has(kForce)}, given.text(kCheckpoint));
}

void PlotFile::save(const plots::Chart& chart) {
  file_->write(plots::to_svg(chart));
  file_->commit();
}

}  // namespace warpsieve::cli
