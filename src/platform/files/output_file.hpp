#pragma once

#include "platform/files/placement.hpp"

namespace warpsieve::files {

/// A file that appears whole, at commit(), or not at all. Until then it has no name, or where the
/// file system cannot do that, a hidden one. Descriptors, devices and pipes are simply written to.
class OutputFile {
 public:
  explicit OutputFile(Target target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() { remove_hidden_name(); }

  void write(std::span<const u8> bytes);
  ByteSink sink() {
    return [this](std::span<const u8> bytes) { write(bytes); };
  }

  bool is_stream() const { return hidden_name_.empty(); }
  /// For what is no stream.
  void rewrite_start(std::span<const u8> bytes) { file_->write_at(0, bytes); }

  /// Returns once the file is on the disk under its name.
  void commit();

 private:
  void open_temporary();
  void open_hidden();
  void name_temporary();
  void remove_hidden_name() noexcept;

  Target target_;
  std::optional<Descriptor> file_;
  std::string hidden_name_;  // empty for a stream
  bool has_hidden_name_ = false;
  u64 written_ = 0;
};

/// Removes the hidden name of the file that is being written, if it has one. Safe in a signal
/// handler.
void remove_unfinished_output();

}  // namespace warpsieve::files
