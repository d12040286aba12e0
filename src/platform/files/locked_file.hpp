#pragma once

#include "platform/files/archive.hpp"
#include "platform/files/placement.hpp"

namespace warpsieve::files {

/// A small file that one process at a time may hold, and that is only ever replaced whole.
class LockedFile {
 public:
  /// Takes the file if it exists, and changes nothing. Throws RequestError if it is in use.
  explicit LockedFile(std::string path);

  const std::string& name() const { return path_; }

  /// Its first `most_bytes`, if it exists.
  std::optional<Bytes> read(u64 most_bytes) const;

  /// Returns once the new contents are on the disk.
  void replace(std::span<const u8> bytes);

 private:
  std::string path_;
  std::optional<Descriptor> held_;
};

}  // namespace warpsieve::files
