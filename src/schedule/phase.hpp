// A phase is what an algorithm hands to the scheduler. In return it gets checkpoints, several GPUs,
// MPI, progress, cancellation and spot checks.
#pragma once

#include <fmt/format.h>

#include "platform/serialization.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve {

/// A Part is the result of one unit, and the Total is that of all units so far. Both can be any
/// type that cereal serializes. A part must not depend on the engine, and the total must not depend
/// on where the units meet.
template <class Total, class Part>
struct Phase {
  PhaseSpec spec;
  /// Builds the tables for any units within `indices`. It is called on each worker's own thread.
  std::function<Worker<Part>(const Engine&, Range indices)> start;
  /// Called for each unit in order, on the caller's thread.
  std::function<void(Total&, const Part&)> merge = [](Total& sum, const Part& more) {
    sum += more;
  };
};

template <class Total, class Part>
void Scheduler::run(const Phase<Total, Part>& phase, Total& total) const {
  using serialization::pack;
  using serialization::unpack;
  const auto start_and_note = [&](const Engine& own, Range indices) {
    Worker<Part> worker = phase.start(own, indices);
    if (&own == &engine()) note_plan(worker.plan);
    return worker;
  };
  if (is_plain()) {
    return run_plain(phase.spec, [&](const WorkUnit& all) {
      phase.merge(total, start_and_note(engine(), all.indices).run(all));
    });
  }

  const auto start = [&](const Engine& engine, Range indices) {
    Worker<Part> worker = start_and_note(engine, indices);
    return Worker<files::Bytes>{
        [run = std::move(worker.run)](const WorkUnit& unit) { return pack(run(unit)); },
        worker.efficient_weight,
        {},
        worker.efficient_seconds};
  };
  const auto describe = [](std::span<const u8> part) -> std::string {
    if constexpr (std::is_arithmetic_v<Part>) return fmt::to_string(unpack<Part>(part));
    return "";
  };
  run_packed({phase.spec, start,
              [&](std::span<const u8> part) { phase.merge(total, unpack<Part>(part)); },
              [&] { return pack(total); },
              [&](std::span<const u8> saved) { total = unpack<Total>(saved); }, describe});
}

template <class Choice>
Choice Scheduler::agree(const std::string& id, const std::function<Choice()>& choose,
                        bool is_saved) const {
  Choice choice{};
  const auto make_choice = [&](Choice& made, u8 /*nothing*/) {
    run_aside_if(resources_.spares_calling_thread, [&] { made = choose(); });
  };
  if (checkpoint() == nullptr && resources_.cluster == nullptr) {
    make_choice(choice, 0);
    return choice;
  }
  // A phase's total is merged on rank 0, saved and sent to all, which is just what is needed.
  const auto start = [](const Engine& /*engine*/, Range /*indices*/) {
    return Worker<u8>{[](const WorkUnit& /*unit*/) { return u8{}; }};
  };
  run(Phase<Choice, u8>{{.id = id, .share = 0, .is_saved = is_saved}, start, make_choice}, choice);
  return choice;
}

}  // namespace warpsieve
