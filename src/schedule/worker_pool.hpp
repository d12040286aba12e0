#pragma once

#include <thread>

#include "schedule/cluster.hpp"
#include "schedule/mailbox.hpp"
#include "schedule/worker.hpp"

namespace warpsieve {

/// A phase's workers as their coordinator sees them: a thread for each local engine, and then the
/// other ranks. Destroying it stops the threads.
class WorkerPool {
 public:
  struct Envelope {
    u32 worker;
    Report report;
  };

  WorkerPool(std::span<const Engine* const> engines, Cluster* cluster,
             const Assignment& assignment);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  u32 size() const { return locals() + (cluster_ != nullptr ? cluster_->place().ranks - 1 : 0); }

  /// 0 for a thread of this process.
  u32 rank_of(u32 worker) const { return worker < locals() ? 0 : worker - locals() + 1; }
  std::string name_of(u32 worker) const;

  void send(u32 worker, const Order& order);

  /// Gives nothing if no report has come within a twentieth of a second.
  std::optional<Envelope> receive();

 private:
  u32 locals() const { return static_cast<u32>(orders_.size()); }
  void run_thread(u32 index, const std::stop_token& stop, const Engine& engine,
                  const Assignment& assignment);

  Cluster* cluster_;
  Mailbox<Envelope> reports_;
  std::vector<Mailbox<Order>> orders_;
  std::vector<std::jthread> threads_;  // last, so that they end before their mailboxes
};

}  // namespace warpsieve
