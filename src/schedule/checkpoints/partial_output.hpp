#pragma once

#include "platform/files/placement.hpp"
#include "schedule/checkpoints/record.hpp"

namespace warpsieve::checkpoints {

/// An output file that outlives its process. It grows beside its target, under a name that ends in
/// ".partial", and takes the target's name at commit().
class PartialOutput {
 public:
  /// These first bytes may be written again at the end, with a header that is known only then.
  static constexpr u64 kHeaderRoom = 128;

  /// Carries on from the record's mark. Throws DataError unless the file ends there as it did.
  PartialOutput(files::Target target, const Record& record);

  void append(std::span<const u8> bytes);

  /// For bytes that come out of turn.
  void write_at(u64 offset, std::span<const u8> bytes);

  Mark mark() const;
  const files::Descriptor& file() const { return *file_; }
  void commit();

 private:
  bool find_committed(Mark saved);

  files::Target target_;
  std::string path_;
  std::optional<files::Descriptor> file_;
  u64 bytes_;
  bool is_committed_ = false;  // by an earlier run, so that nothing is left to write
};

}  // namespace warpsieve::checkpoints
