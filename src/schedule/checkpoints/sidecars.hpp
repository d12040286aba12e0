// The files that grow beside a checkpoint, which has a mark of how far each had been written.
#pragma once

#include <optional>

#include "platform/files/checksum.hpp"
#include "platform/files/placement.hpp"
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

/// An output file that outlives its process. It grows beside its target, under a name that ends in
/// ".partial", and takes the target's name at commit().
///
/// If an earlier run has committed it already, every write is compared with the file instead.
class PartialOutput {
 public:
  /// Carries on from the record's mark. It reads all bytes before the mark, and throws DataError
  /// unless they are as they were written.
  PartialOutput(files::Target target, const Record& record);

  void append(std::span<const u8> bytes);

  /// For the target's header, and for bytes past the end. The mark does not cover either.
  void write_at(u64 offset, std::span<const u8> bytes);

  Mark mark() const { return {bytes_, checksum_.value()}; }
  const files::Descriptor& file() const { return *file_; }

  void commit();

 private:
  void add(std::span<const u8> bytes);
  [[noreturn]] void refuse_as_changed() const;

  files::Target target_;
  std::string path_;
  bool is_committed_;
  std::optional<files::Descriptor> file_;
  u64 bytes_ = 0;
  files::RunningChecksum checksum_;
};

}  // namespace warpsieve::checkpoints
