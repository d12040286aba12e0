// What a checkpoint file holds, as docs/long-runs.md describes it.
#pragma once

#include "platform/files/archive.hpp"

namespace warpsieve::checkpoints {

inline constexpr u64 kFormatVersion = 1;

/// No checkpoint is larger, so a file that is need not be read.
inline constexpr u64 kMostFileBytes = 64 * kMiB;

/// How far a file beside the checkpoint had been written.
struct Mark {
  u64 bytes = 0;
  u64 checksum = 0;

  void keep(files::Archive& archive) { archive(bytes, checksum); }
};

struct Record {
  std::string question;
  Range range;
  u64 next = 0;  // the first number that is not done, unless all are
  bool is_finished = false;
  files::Bytes total;  // the question's own
  Mark journal;
  Mark draft;
  std::string fault;  // a wrong result that a self-check found, if it did

  void keep(files::Archive& archive) {
    archive(question, range, next, is_finished, total, journal, draft, fault);
  }
};

files::Bytes encode(Record record);

/// Throws DataError, which says whether the named file is foreign, newer or damaged.
Record decode(std::span<const u8> bytes, const std::string& name);

[[noreturn]] void refuse_as_damaged(const std::string& name, const std::string& fault);

}  // namespace warpsieve::checkpoints
