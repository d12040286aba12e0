// What the scheduler knows of a phase: an index space, what its indices cost, and where its output
// goes. It does not know what the indices mean.
#pragma once

#include <functional>
#include <string>

#include "sieve/bookmarks.hpp"
#include "sieve/engine.hpp"

namespace warpsieve {

/// Consecutive indices that one worker processes in one go.
struct WorkUnit {
  Range indices;
  /// To be called often with the indices just done. It throws to cancel the work. It may be empty.
  ProgressCallback progress;
  /// Takes the unit's output. It is empty if neither the phase nor a spot check reads any.
  files::ByteSink output;
  /// Null unless the job has a checkpoint.
  Bookmarker* bookmarker = nullptr;
  /// A check only compares the part and the output, so it must leave nothing else behind.
  bool is_check = false;
};

struct CostModel {
  /// How much work some indices are, in any unit. It adds up over neighbouring ranges. By default,
  /// each index weighs 1.
  std::function<double(Range)> weight = [](Range indices) { return indices.width(); };

  /// About how long a CPU engine needs for some indices, its start included. It may throw
  /// MachineError if they do not fit that engine's memory. Without it, there are no spot checks.
  std::function<double(Range, const Engine& cpu)> cpu_seconds;

  /// The memory cap of the CPU engine that makes the spot checks.
  u64 check_memory_bytes = 256 * kMiB;

  /// The longest prefix that weighs at most `most`. It has at least one index.
  Range prefix(Range indices, double most) const;
};

struct PhaseOutput {
  /// Takes the output of all units, in order. Pieces may be joined, but are never cut.
  files::ByteSink sink;
  double bytes_per_index = 0;
  /// Whether a resumed job gives the sink all earlier bytes again. They come in pieces of a
  /// mebibyte, to the first of its phases that resumes.
  bool is_replayed = false;
};

struct PhaseSpec {
  /// With the indices, this tells the phase from all others, in checkpoints and between ranks. It
  /// must name every parameter that the results depend on, and must never change.
  std::string id;
  Range indices;
  /// Units meet at multiples of this.
  u64 grain = 1;
  CostModel cost;
  PhaseOutput output;
  /// For progress: how much of the job's remaining time this phase is expected to take.
  double share = 1;
  /// If not, a checkpoint knows nothing of it.
  bool is_saved = true;
  /// Called before the total is stored, to flush what it speaks of.
  std::function<void()> before_saving;
  /// Called with the indices that a checkpoint says are done, to check the files that they rest on.
  std::function<void(Range done)> check_resumed;

  /// `unit`, a prefix of `remaining`, made to end at a multiple of the grain.
  Range aligned(Range unit, Range remaining) const;
  /// What a coordinator and its workers must agree on.
  std::string describe() const;
};

/// Processes units on one engine, and stays on the thread that made it.
template <class Part>
struct Worker {
  std::function<Part(const WorkUnit&)> run;
  /// The least weight of a unit that runs at full speed. On a GPU, about 10 ms of work.
  double efficient_weight = 1;
  /// For reports: the way that it has chosen.
  std::string plan;
  /// About how long the efficient weight takes on a GPU, if that may be far from 10 ms.
  double efficient_seconds = 0;
};

/// A phase with its results as bytes, which is how they travel and are stored.
struct PackedPhase {
  const PhaseSpec& spec;
  std::function<Worker<files::Bytes>(const Engine&, Range indices)> start;
  std::function<void(std::span<const u8> part)> merge;
  std::function<files::Bytes()> pack_total;
  std::function<void(std::span<const u8> total)> restore_total;
  /// A part, as the message of a failed spot check shows it. Empty if it is no plain number.
  std::function<std::string(std::span<const u8> part)> describe;
};

}  // namespace warpsieve
