#include "schedule/coordinator.hpp"

#include <fmt/core.h>

#include <deque>
#include <thread>
#include <utility>

#include "schedule/cluster.hpp"
#include "schedule/mailbox.hpp"

namespace warpsieve {
namespace {

using files::Archive;
using namespace std::chrono_literals;

constexpr auto kLongWait = 50ms;

struct Envelope {
  u32 worker;
  Report report;
};

// The workers as their leader sees them: first its own threads, and then the other ranks.
class Team {
 public:
  Team(std::span<Engine* const> engines, Cluster* cluster, Range job, const Task& task,
       const Steps& steps)
      : cluster_(cluster), orders_(engines.size()) {
    for (Engine* const engine : engines) {
      const auto index = static_cast<u32>(threads_.size());
      threads_.emplace_back([=, this, &task, &steps](const std::stop_token& stop) {
        try {
          serve(link_for(index, stop), *engine, job, task, steps);
        } catch (const Dismissed&) {
          // The job has failed elsewhere.
        } catch (...) {
          reports_.put(
              {index,
               {.kind = Report::Kind::kFailed, .failure = Failure::of(std::current_exception())}});
        }
      });
    }
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    for (std::jthread& thread : threads_) thread.request_stop();
  }

  u32 size() const { return locals() + (cluster_ != nullptr ? cluster_->place().ranks - 1 : 0); }

  std::string name_of(u32 worker) const {
    if (cluster_ == nullptr) return fmt::format("worker {} of {}", worker + 1, size());
    return fmt::format("rank {}", worker < locals() ? 0 : worker - locals() + 1);
  }

  void send(u32 worker, Order order) {
    if (worker < locals()) return orders_[worker].put(order);
    cluster_->send(worker - locals() + 1, Archive::pack(order));
  }

  Envelope receive() {
    for (std::chrono::microseconds patience = 0us;;
         patience = cluster_ != nullptr ? Cluster::kPollInterval : kLongWait) {
      if (std::optional<Envelope> local = reports_.take(patience)) return std::move(*local);
      if (cluster_ == nullptr) continue;
      if (const std::optional<Cluster::Message> message = cluster_->receive())
        return {locals() + message->sender - 1, Archive::unpack<Report>(message->bytes)};
    }
  }

 private:
  u32 locals() const { return static_cast<u32>(orders_.size()); }

  Link link_for(u32 index, const std::stop_token& stop) {
    const auto check_in = [stop](Range /*done*/) {
      if (stop.stop_requested()) throw Dismissed();
    };
    const auto await_order = [=, this] {
      for (;; check_in({})) {
        if (const std::optional<Order> order = orders_[index].take(kLongWait)) return *order;
      }
    };
    return {[=, this](Report report) {
              reports_.put({index, std::move(report)});
            },
            await_order, check_in};
  }

  Cluster* cluster_;
  Mailbox<Envelope> reports_;
  std::vector<Mailbox<Order>> orders_;
  std::vector<std::jthread> threads_;  // last, so that they end before their mailboxes
};

class Leader {
 public:
  Leader(Team& team, Ledger& ledger, const Job& job, const Task& task)
      : team_(team), ledger_(ledger), job_(job), task_(task), duties_(team.size()) {}

  void run() {
    for (u32 working = team_.size(); working != 0;) {
      Envelope envelope = team_.receive();
      Report& report = envelope.report;
      check(envelope.worker, report);
      if (report.kind == Report::Kind::kLeaving) {
        --working;
        continue;
      }
      idle_.emplace_back(envelope.worker, report.appetite);
      deal();  // first, as merging may wait for a disk
      if (report.kind != Report::Kind::kDone) continue;
      const std::optional<Range> merged = ledger_.accept(std::move(report.result));
      deal();
      if (merged && job_.progress) job_.progress(*merged);
    }
  }

 private:
  void check(u32 worker, const Report& report) {
    if (report.kind == Report::Kind::kFailed) report.failure.raise(team_.name_of(worker) + ": ");
    if (report.kind == Report::Kind::kReady && report.job != describe_job(job_.range, task_)) {
      throw RequestError(fmt::format("{} was given another job, {}\nGive all ranks the same one.",
                                     team_.name_of(worker), report.job));
    }
    const std::optional<Range> answered =
        report.kind == Report::Kind::kDone ? std::optional(report.result.share) : std::nullopt;
    if (const std::optional<Range> asked = std::exchange(duties_[worker], {}); asked != answered) {
      const Range share = asked ? *asked : *answered;
      throw WrongResult(fmt::format("{} did not answer exactly once for {} to {}",
                                    team_.name_of(worker), share.start, share.stop));
    }
  }

  void deal() {
    for (; !idle_.empty(); idle_.pop_front()) {
      const auto [worker, appetite] = idle_.front();
      const std::optional<Range> share = ledger_.assign(appetite);
      if (!share && !ledger_.is_all_assigned()) return;
      duties_[worker] = share;
      team_.send(worker, {share.has_value(), share.value_or(Range{})});
    }
  }

  Team& team_;
  Ledger& ledger_;
  const Job& job_;
  const Task& task_;
  std::vector<std::optional<Range>> duties_;
  std::deque<std::pair<u32, Appetite>> idle_;
};

}  // namespace

void lead(std::span<Engine* const> engines, Cluster* cluster, const Job& job, const Task& task,
          const Steps& steps, Ledger& ledger) {
  Team team(engines, cluster, job.range, task, steps);
  try {
    Leader(team, ledger, job, task).run();
  } catch (const WrongResult& fault) {
    ledger.note_fault(fault);  // now, as the threads may be slow to stop
    throw;
  }
}

}  // namespace warpsieve
