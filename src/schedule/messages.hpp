// What workers and their coordinator tell each other, within a process or between ranks.
#pragma once

#include "math/range.hpp"
#include "platform/files/bytes.hpp"
#include "schedule/failure.hpp"
#include "sieve/bookmarks.hpp"

namespace warpsieve {

/// The weight of unit that a worker asks for, and the least that it runs at full speed.
struct SizeHint {
  double wanted = 1;
  double least = 1;

  void serialize(auto& archive) { archive(wanted, least); }
};

struct UnitResult {
  Range indices;
  files::Bytes part;
  files::Bytes output;

  void serialize(auto& archive) { archive(indices, part, output); }
};

/// In each phase, a worker is first ready, then done with each of its units, and leaves once its
/// spot checks have passed.
struct Report {
  enum class Kind : u64 { kReady, kDone, kLeaving, kFailed, kUnderWay };

  Kind kind = Kind::kReady;
  u64 phase = 0;  // counted from 1, since a slow rank may report on an earlier one
  std::string description;
  SizeHint hint;
  UnitResult result;
  Failure failure;
  Bookmarks bookmarks;  // of the unit that is under way

  void serialize(auto& archive) {
    archive(kind, phase, description, hint, result, failure, bookmarks);
  }
};

/// A worker gets units, and is then told to leave. Every rank gets the total, which ends the phase.
struct Order {
  enum class Kind : u64 { kUnit, kLeave, kTotal };

  Kind kind = Kind::kLeave;
  Range unit;
  files::Bytes total;
  std::optional<Bookmarks> bookmarks;  // for a unit of a job that has a checkpoint

  void serialize(auto& archive) { archive(kind, unit, total, bookmarks); }
};

}  // namespace warpsieve
