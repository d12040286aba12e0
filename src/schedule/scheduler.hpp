// The one driver. It cuts a job into shares, has workers answer them, and merges the answers in
// order. So every question gets checkpoints, several GPUs and several machines from here.
#pragma once

#include "platform/files/archive.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve {

class Cluster;
namespace checkpoints {
class Checkpoint;
}

/// Who works on a job. It owns nothing.
struct Crew {
  Crew(Engine& engine) : engines{&engine} {}  // NOLINT(google-explicit-constructor): a crew of one

  Engine& first() const { return *engines.front(); }

  std::vector<Engine*> engines;
  Cluster* cluster = nullptr;
  checkpoints::Checkpoint* checkpoint = nullptr;
};

/// How the driver treats a question.
struct Task {
  /// Tells it from all others, in checkpoints and between ranks. It must never change.
  std::string question;

  /// What the engines are prepared for, once for all shares. Without it, each share prepares.
  std::optional<Need> need = Need::kBits;

  /// Takes the output of all shares, in order. Pieces may be joined, but are never cut.
  files::ByteSink output;
  double output_bytes_per_number = 0;

  /// Whether a resumed job gives `output` all earlier bytes again. They must be pairs of u64.
  bool repeats_output = false;

  /// Shares meet at multiples of this.
  u64 grain = kWordWidth;
};

/// A question's steps, with its total as bytes. run_task() is the way to make them.
struct Steps {
  /// Each worker calls its own copy, on its own thread.
  std::function<files::Bytes(Engine&, const Job& share, const files::ByteSink& output)> work;
  std::function<void(std::span<const u8> part)> merge;
  std::function<files::Bytes()> save;
  std::function<void(std::span<const u8> total)> restore;
};

/// On a rank that only helps, this ends by throwing Dismissed.
void drive(const Crew& crew, const Job& job, const Task& task, const Steps& steps);

/// Calls `work(engine, share, output)` for each share, and `merge(total, its result)` in order.
/// An Archive must take both types. `settle(total)` is called before the total is stored.
template <class Total, class Work, class Merge, class Settle = void (*)(Total&)>
void run_task(
    const Crew& crew, const Job& job, const Task& task, Total& total, Work work, Merge merge,
    Settle settle = [](Total& /*total*/) {}) {
  using files::Archive;
  using Part = std::invoke_result_t<Work&, Engine&, const Job&, const files::ByteSink&>;
  drive(crew, job, task,
        {[work](Engine& engine, const Job& share, const files::ByteSink& output) mutable {
           Part part = work(engine, share, output);
           return Archive::pack(part);
         },
         [&](std::span<const u8> part) { merge(total, Archive::unpack<Part>(part)); },
         [&] {
           settle(total);
           return Archive::pack(total);
         },
         [&](std::span<const u8> saved) { total = Archive::unpack<Total>(saved); }});
}

/// For work whose results only add up.
template <class Work>
auto add_up(const Crew& crew, const Job& job, const Task& task, Work work) {
  std::invoke_result_t<Work&, Engine&, const Job&, const files::ByteSink&> total{};
  run_task(crew, job, task, total, work, [](auto& sum, const auto& part) { sum += part; });
  return total;
}

/// A share, with up to `margin` more numbers of its job.
inline Job with_margin(const Job& share, u64 margin, Range job) {
  return {{share.range.start, Range{share.range.stop, job.stop}.first(margin + 1).stop},
          share.progress};
}

}  // namespace warpsieve
