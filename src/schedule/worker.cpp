#include "schedule/worker.hpp"

#include <fmt/core.h>

#include "platform/stopwatch.hpp"

namespace warpsieve {
namespace {

// Long enough that the pause between two shares costs nothing, and short enough to lose.
constexpr double kShareSeconds = 2;

constexpr double kWidestShare = 1e18;

}  // namespace

void Worker::PreparedEngine::prepare(Range part, Need need) {
  const bool is_within = job_.contains(part.start) && job_.contains(part.stop);
  if (is_within && prepared_for_ == need) return;
  prepared_for_.reset();
  inner().prepare(is_within ? job_ : part, need);
  if (is_within) prepared_for_ = need;
}

Worker::Worker(Engine& engine, Range job, const Task& task, const Steps& steps)
    : prepared_(engine, job), engine_(task.need ? prepared_ : engine), work_(steps.work) {
  engine.attach();
  appetite_.least = task.grain;
  if (task.need) {
    prepared_.prepare(job, *task.need);
    const Range chunk = engine.next_chunk({std::max(job.start, job.stop / 2), job.stop});
    appetite_.least = std::max(task.grain, chunk.stop - chunk.start + 1);
  }
  appetite_.wanted = appetite_.least;
}

// Shares start as one chunk, and double until they take long enough.
files::Bytes Worker::work(const Job& share, const files::ByteSink& output) {
  const Stopwatch stopwatch;
  files::Bytes part = work_(engine_, share, output);
  const double timely = share.range.width() * kShareSeconds / stopwatch.seconds();
  const double width = std::min({timely, 2 * static_cast<double>(appetite_.wanted), kWidestShare});
  appetite_.wanted =
      std::max(round_down(static_cast<u64>(width), appetite_.least), appetite_.least);
  return part;
}

std::string describe_job(Range job, const Task& task) {
  return fmt::format("'{}' from {} to {}", task.question, job.start, job.stop);
}

void serve(const Link& link, Engine& engine, Range job, const Task& task, const Steps& steps) {
  Worker worker(engine, job, task, steps);
  link.tell({Report::Kind::kReady, describe_job(job, task), worker.appetite()});
  for (Order order = link.await_order(); order.has_share; order = link.await_order()) {
    Result result{order.share};
    result.output.reserve(static_cast<u64>(task.output_bytes_per_number * order.share.width()));
    result.part = worker.work({order.share, link.check_in}, [&](std::span<const u8> bytes) {
      result.output.insert(result.output.end(), bytes.begin(), bytes.end());
    });
    link.tell({Report::Kind::kDone, {}, worker.appetite(), std::move(result)});
  }
  engine.finish_checks();
  link.tell({Report::Kind::kLeaving});
}

}  // namespace warpsieve
