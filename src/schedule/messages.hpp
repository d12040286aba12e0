// What workers and their leader tell each other, within a process or between ranks.
#pragma once

#include "schedule/failure.hpp"

namespace warpsieve {

/// The width of share that a worker asks for, and the least that it sieves at full speed.
struct Appetite {
  u64 wanted = 1;
  u64 least = 1;

  void keep(files::Archive& archive) { archive(wanted, least); }
};

struct Result {
  Range share;
  files::Bytes part;
  files::Bytes output;

  void keep(files::Archive& archive) { archive(share, part, output); }
};

/// A worker is first ready, then done with each share, and leaves once its self-checks have passed.
struct Report {
  enum class Kind : u64 { kReady, kDone, kLeaving, kFailed };

  Kind kind = Kind::kReady;
  std::string job;
  Appetite appetite;
  Result result;
  Failure failure;

  void keep(files::Archive& archive) { archive(kind, job, appetite, result, failure); }
};

struct Order {
  bool has_share = false;  // if not, the worker leaves
  Range share;

  void keep(files::Archive& archive) { archive(has_share, share); }
};

}  // namespace warpsieve
