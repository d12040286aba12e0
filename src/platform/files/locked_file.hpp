#pragma once

#include "platform/files/bytes.hpp"
#include "platform/files/placement.hpp"

namespace warpsieve::files {

/// A small file that one process at a time may hold, and that is only ever replaced whole.
class LockedFile {
 public:
  /// Takes the file if it exists. Throws RequestError if it is in use.
  ///
  /// On NFS, replacing a file takes two steps, and a kill between them leaves only the new one,
  /// under its hidden name. That is put in its place if `is_whole` accepts its bytes.
  LockedFile(std::string path, u64 most_bytes, bool (*is_whole)(std::span<const u8>));

  const std::string& name() const { return path_; }

  /// Its first `most_bytes`, if it exists.
  std::optional<Bytes> read() const;

  /// Returns once the new contents are on the disk.
  void replace(std::span<const u8> bytes);

 private:
  std::string hidden_name() const;
  bool take(const std::string& path);

  std::string path_;
  u64 most_bytes_;
  std::optional<Descriptor> held_;
};

}  // namespace warpsieve::files
