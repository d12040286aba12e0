// What a checkpoint file holds, as docs/long-runs.md describes it.
#pragma once

#include <string>
#include <vector>

#include "math/range.hpp"
#include "sieve/bookmarks.hpp"

namespace warpsieve::checkpoints {

inline constexpr u64 kFormatVersion = 3;

/// No checkpoint is larger, so a file that is need not be read.
inline constexpr u64 kMostFileBytes = 256 * kMiB;

/// How far a sidecar file had been written.
struct Mark {
  u64 bytes = 0;
  u64 checksum = 0;

  void serialize(auto& archive) { archive(bytes, checksum); }
};

struct UnitBookmarks {
  Range unit;
  Bookmarks marks;

  void serialize(auto& archive) { archive(unit, marks); }
};

struct PhaseRecord {
  std::string id;
  Range indices;
  u64 next = 0;  // the first index that is not done, unless all are
  u64 is_finished = 0;
  files::Bytes total;

  void serialize(auto& archive) { archive(id, indices, next, is_finished, total); }
};

struct Record {
  std::string question;
  Range range;
  std::vector<PhaseRecord> phases;
  Mark journal;
  Mark output;
  std::string fault;                     // a wrong result that a check found, if one did
  u64 journal_start = 0;                 // the rows before this have an earlier format
  std::vector<UnitBookmarks> bookmarks;  // of the units that are under way
  u64 is_done = 0;                       // the job has once come to its end

  /// Of the file that this was read from. encode() always writes the newest.
  u64 version = kFormatVersion;

  void serialize(auto& archive) {
    archive(question, range, phases, journal, output, fault, journal_start, bookmarks, is_done);
  }
};

files::Bytes encode(const Record& record);

/// Whether the bytes are a whole checkpoint of any version.
bool is_intact(std::span<const u8> bytes);

/// Throws DataError, which says whether the named file is foreign, newer or damaged.
Record decode(std::span<const u8> bytes, const std::string& name);

[[noreturn]] void refuse_as_damaged(const std::string& name, const std::string& fault);

}  // namespace warpsieve::checkpoints
