#pragma once

#include "cli/signals.hpp"
#include "platform/files/output_file.hpp"

namespace warpsieve::cli {

struct FileWishes {
  std::optional<std::string> checkpoint;
  std::optional<files::Target> output;
};

/// A run's checkpoint and output, if it has them. Among several ranks, only the leader does.
class RunFiles {
 public:
  explicit RunFiles(const FileWishes& wishes);

  checkpoints::Checkpoint* checkpoint() { return checkpoint_ ? &*checkpoint_ : nullptr; }

  void write(std::span<const u8> bytes);

  /// Gives the output its name.
  void commit();

 private:
  std::optional<checkpoints::Checkpoint> checkpoint_;
  std::optional<SaveOnSignal> saver_;
  std::optional<files::OutputFile> output_;  // without a checkpoint
  bool writes_to_standard_output_;
};

}  // namespace warpsieve::cli
