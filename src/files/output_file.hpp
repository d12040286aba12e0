#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "files/descriptor.hpp"

namespace warpsieve::files {

using ByteSink = std::function<void(std::span<const u8>)>;

/// A file that appears whole, at commit(), or not at all. Until then it has no name, or where the
/// file system cannot do that, a hidden one. "-", devices and pipes are simply written to.
class OutputFile {
 public:
  /// Refuses a file that exists, unless `replace`, and a disk with under `least_bytes` free.
  OutputFile(const std::string& path, bool replace, u64 least_bytes);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const u8> bytes);
  ByteSink sink() {
    return [this](std::span<const u8> bytes) { write(bytes); };
  }

  /// Returns once the file is on the disk under its name.
  void commit();

 private:
  void open_draft(const std::string& path);
  void name_draft();

  std::optional<Descriptor> file_;
  std::filesystem::path target_;  // empty for a stream
  std::string hidden_name_;
  bool has_hidden_name_ = false;
  bool replace_;
  u64 written_ = 0;
  u64 flushed_ = 0;
};

/// Removes the hidden name of the file that is being written, if it has one. Safe in a signal
/// handler.
void remove_unfinished_output();

}  // namespace warpsieve::files
