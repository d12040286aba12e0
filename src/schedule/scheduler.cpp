#include "schedule/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

#include "platform/threads.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "schedule/coordinator.hpp"

namespace warpsieve {

void run_aside_if(bool is_aside, const std::function<void()>& action) {
  if (!is_aside) return action();
  std::packaged_task<void()> task(action);
  start_thread([&](const std::stop_token& /*stop*/) { task(); }).join();
  task.get_future().get();
}

// Turns the indices that a phase has reached into the progress of the whole job.
class Scheduler::ProgressMeter {
 public:
  ProgressMeter(const Scheduler& scheduler, const PhaseSpec& spec)
      : spec_(spec),
        sink_(scheduler.resources_.progress),
        progress_(scheduler.progress_),
        begin_(progress_.done),
        end_(std::lerp(begin_, scheduler.progress_end_, spec.share)) {}

  void resume_after(Range done) {
    progress_.done = at(done.stop);
    progress_.resumed += progress_.done - begin_;
  }

  ProgressCallback callback() {
    if (!sink_) return {};
    return [this](Range done) {
      progress_.done = std::max(progress_.done, at(done.stop));
      sink_(progress_);
    };
  }

  // Reports the same share again, which gives the sink a chance to cancel.
  std::function<void()> repeater() const {
    if (!sink_) return {};
    return [this] { sink_(progress_); };
  }

  void finish() { progress_.done = end_; }

 private:
  double at(u64 index) const {
    const Range all = spec_.indices;
    const double weight = spec_.cost.weight({all.start, std::clamp(index, all.start, all.stop)});
    return std::lerp(begin_, end_, weight / spec_.cost.weight(all));
  }

  const PhaseSpec& spec_;
  const ProgressSink& sink_;
  Progress& progress_;
  double begin_;
  double end_;
};

u32 Scheduler::workers() const {
  const Cluster* const cluster = resources_.cluster;
  return static_cast<u32>(resources_.engines.size()) +
         (cluster != nullptr ? cluster->place().ranks - 1 : 0);
}

bool Scheduler::is_follower() const {
  return resources_.cluster != nullptr && !resources_.cluster->is_root();
}

void Scheduler::name_job(const std::string& question, WideRange range) const {
  if (checkpoint() != nullptr) checkpoint()->begin_job(question, range);
}

void Scheduler::within_share(double share, const std::function<void()>& phases) const {
  const double outer_end = progress_end_;
  progress_end_ = std::lerp(progress_.done, outer_end, share);
  phases();
  progress_end_ = outer_end;
}

void Scheduler::resume_share(double share) const {
  const double more = share * (progress_end_ - progress_.done);
  progress_ = {progress_.done + more, progress_.resumed + more};
}

void Scheduler::finish_on(const Engine& engine,
                          const std::function<void(const Scheduler&)>& phases) const {
  hand_over({{&engine}}, phases);
}

void Scheduler::take_second_route(const std::function<Engine(const Engine&)>& second_for,
                                  const std::function<void(const Scheduler&)>& phases,
                                  bool alone) const {
  std::optional<checkpoints::Checkpoint> saved;
  if (checkpoint() != nullptr && !alone)
    saved.emplace(checkpoint()->name() + ".second", std::nullopt);

  // A GPU's engine must also end on the right thread.
  using Engines = std::deque<Engine>;
  const bool is_aside = resources_.spares_calling_thread;
  const std::shared_ptr<Engines> engines(
      new Engines, [=](Engines* own) { run_aside_if(is_aside, [=] { delete own; }); });
  Resources resources{.cluster = alone ? nullptr : resources_.cluster,
                      .checkpoint = saved ? &*saved : nullptr};
  for (const Engine* const first :
       std::span(resources_.engines).first(alone ? 1 : resources_.engines.size())) {
    run_aside_if(is_aside, [&] { engines->push_back(second_for(*first)); });
    resources.engines.push_back(&engines->back());
  }
  hand_over(std::move(resources), phases);
  if (saved) saved->finish();
}

void Scheduler::hand_over(Resources resources,
                          const std::function<void(const Scheduler&)>& phases) const {
  resources.progress = resources_.progress;
  resources.spares_calling_thread = resources_.spares_calling_thread;
  const Scheduler other(std::move(resources));
  other.progress_ = progress_;
  other.progress_end_ = progress_end_;
  other.phases_ = phases_;
  phases(other);
  progress_ = other.progress_;
  if (other.resources_.cluster != nullptr) phases_ = other.phases_;  // ranks number them together
}

double Scheduler::check_seconds() const {
  return (checks_.repeats.seconds() + checks_.second_routes.seconds()) /
         static_cast<double>(resources_.engines.size());
}

bool Scheduler::is_plain() const {
  return workers() == 1 && checkpoint() == nullptr && !resources_.spot_checks.has_any() &&
         !resources_.spares_calling_thread;
}

void Scheduler::run_plain(const PhaseSpec& spec,
                          const std::function<void(const WorkUnit&)>& work) const {
  ProgressMeter meter(*this, spec);
  const Heartbeat heartbeat(meter.repeater());
  work({spec.indices, meter.callback(), spec.output.sink});
  meter.finish();
}

void Scheduler::run_packed(const PackedPhase& phase) const {
  const PhaseSpec& spec = phase.spec;
  const Assignment assignment{phase, ++phases_, resources_.spot_checks, checks_};
  Cluster* const cluster = resources_.cluster;
  if (is_follower()) return follow(*cluster, engine(), assignment);

  name_job(spec.id, spec.indices);
  ProgressMeter meter(*this, spec);
  WorkQueue queue(phase, workers(), spec.is_saved ? checkpoint() : nullptr);
  if (const std::optional<Range> done = queue.resumed()) meter.resume_after(*done);

  if (workers() > 1 || resources_.spares_calling_thread) {
    const std::span engines(resources_.engines);
    coordinate(queue.is_complete() ? engines.first(0) : engines, cluster, assignment, queue,
               {meter.callback(), meter.repeater()});
  } else if (!queue.is_complete()) {
    const Heartbeat heartbeat(meter.repeater());
    work_alone(engine(), assignment, queue, meter.callback());
  }
  meter.finish();
}

}  // namespace warpsieve
