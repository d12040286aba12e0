#pragma once

#include "schedule/messages.hpp"
#include "schedule/scheduler.hpp"
#include "sieve/forwarding_engine.hpp"

namespace warpsieve {

/// An engine at work on shares of one job. It stays on the thread that made it.
class Worker {
 public:
  Worker(Engine& engine, Range job, const Task& task, const Steps& steps);

  Appetite appetite() const { return appetite_; }
  files::Bytes work(const Job& share, const files::ByteSink& output);

 private:
  // Prepares for the whole job when it is asked for a part, and only once.
  class PreparedEngine final : public ForwardingEngine {
   public:
    PreparedEngine(Engine& inner, Range job) : ForwardingEngine(inner), job_(job) {}

    void prepare(Range part, Need need) override;
    bool sieves_constellations(Range /*part*/) const override {
      return inner().sieves_constellations(job_);
    }

   private:
    Range job_;
    std::optional<Need> prepared_for_;
  };

  PreparedEngine prepared_;
  Engine& engine_;
  decltype(Steps::work) work_;
  Appetite appetite_;
};

/// A worker's line to its leader.
struct Link {
  std::function<void(Report)> tell;
  std::function<Order()> await_order;

  /// Called after each chunk. It may throw to end the work.
  ProgressCallback check_in;
};

/// Works on the shares that come through the link until there are no more.
void serve(const Link& link, Engine& engine, Range job, const Task& task, const Steps& steps);

/// What a leader and its workers must agree on.
std::string describe_job(Range job, const Task& task);

}  // namespace warpsieve
