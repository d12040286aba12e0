#include "schedule/scheduler.hpp"

#include "schedule/checkpoints/checkpoint.hpp"
#include "schedule/coordinator.hpp"
#include "schedule/follower.hpp"

namespace warpsieve {
namespace {

// No copies are made of one worker's output.
void work_alone(Engine& engine, const Job& job, const Task& task, const Steps& steps,
                Ledger& ledger) {
  Worker worker(engine, job.range, task, steps);
  const files::ByteSink output = [&](std::span<const u8> bytes) { ledger.take_output(bytes); };
  while (const std::optional<Range> share = ledger.assign(worker.appetite())) {
    ledger.accept({*share, worker.work({*share, job.progress}, output)});
  }
  engine.finish_checks();
}

}  // namespace

void drive(const Crew& crew, const Job& job, const Task& task, const Steps& steps) {
  const auto workers =
      static_cast<u32>(crew.engines.size() + (crew.cluster ? crew.cluster->place().ranks - 1 : 0));
  if (workers == 1 && crew.checkpoint == nullptr) {
    crew.first().attach();
    const files::Bytes total = steps.work(crew.first(), job, task.output);
    crew.first().finish_checks();
    return steps.merge(total);
  }
  if (crew.cluster != nullptr && !crew.cluster->is_leader())
    return follow(*crew.cluster, crew.first(), job.range, task, steps);

  Ledger ledger(job.range, task, steps, workers, crew.checkpoint);
  try {
    if (ledger.is_complete()) {
      if (crew.cluster != nullptr) lead({}, crew.cluster, job, task, steps, ledger);
    } else if (workers == 1) {
      work_alone(crew.first(), job, task, steps, ledger);
    } else {
      lead(crew.engines, crew.cluster, job, task, steps, ledger);
    }
  } catch (const WrongResult& fault) {
    ledger.note_fault(fault);
    throw;
  }
  ledger.close();
}

}  // namespace warpsieve
