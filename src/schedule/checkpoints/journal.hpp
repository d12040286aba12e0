#pragma once

#include "platform/files/checksum.hpp"
#include "platform/files/descriptor.hpp"
#include "schedule/checkpoints/record.hpp"

namespace warpsieve::checkpoints {

/// The rows that a job has printed, kept so that it can print them again when it resumes.
class Journal {
 public:
  /// Throws DataError unless the file starts with the marked bytes.
  Journal(const std::string& path, Mark mark, u64 start);

  /// Gives the bytes of earlier runs from the start on, in pieces whose sizes are multiples of 16
  /// if the whole is. Only the first call gives any.
  void replay(const files::ByteSink& sink);

  void append(std::span<const u8> bytes);
  Mark mark() const { return {bytes_, checksum_.value()}; }
  const files::Descriptor& file() const { return file_; }

 private:
  files::Descriptor file_;
  u64 bytes_;
  u64 start_;
  u64 unplayed_bytes_;
  files::RunningChecksum checksum_;
};

}  // namespace warpsieve::checkpoints
