#include "cli/run_files.hpp"

#include "cli/progress.hpp"
#include "cli/ranks.hpp"

namespace warpsieve::cli {

RunFiles::RunFiles(const FileWishes& wishes)
    : writes_to_standard_output_(wishes.output && wishes.output->path == "-") {
  if (is_helper()) return;
  if (wishes.checkpoint) {
    saver_.emplace(checkpoint_.emplace(*wishes.checkpoint, wishes.output));
  } else if (wishes.output) {
    output_.emplace(*wishes.output);
  }
}

void RunFiles::write(std::span<const u8> bytes) {
  if (writes_to_standard_output_) make_way_for_results();
  output_ ? output_->write(bytes) : checkpoint_->draft()->append(bytes);
}

void RunFiles::commit() {
  if (output_) output_->commit();
  if (checkpoint_ && checkpoint_->draft() != nullptr) checkpoint_->draft()->commit();
}

}  // namespace warpsieve::cli
