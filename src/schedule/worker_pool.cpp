#include "schedule/worker_pool.hpp"

#include <fmt/format.h>

#include "platform/serialization.hpp"
#include "platform/threads.hpp"

namespace warpsieve {
namespace {

constexpr std::chrono::milliseconds kLongWait{50};

struct Stopped {};

}  // namespace

WorkerPool::WorkerPool(std::span<const Engine* const> engines, Cluster* cluster,
                       const Assignment& assignment)
    : cluster_(cluster), orders_(engines.size()) {
  for (const Engine* const engine : engines) {
    const auto index = static_cast<u32>(threads_.size());
    threads_.push_back(start_thread(
        [=, this](const std::stop_token& stop) { run_thread(index, stop, *engine, assignment); }));
  }
}

WorkerPool::~WorkerPool() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void WorkerPool::run_thread(u32 index, const std::stop_token& stop, const Engine& engine,
                            const Assignment& assignment) {
  const auto stop_if_asked = [&] {
    if (stop.stop_requested()) throw Stopped();
  };
  const auto send = [&](Report report) { reports_.put({index, std::move(report)}); };
  const auto receive = [&] {
    for (;; stop_if_asked()) {
      if (const std::optional<Order> order = orders_[index].take(kLongWait)) return *order;
    }
  };
  try {
    serve({send, receive, stop_if_asked}, engine, assignment);
  } catch (const Stopped&) {
    // The job has failed elsewhere.
  } catch (...) {
    send({.kind = Report::Kind::kFailed, .failure = Failure::of(std::current_exception())});
  }
}

std::string WorkerPool::name_of(u32 worker) const {
  if (cluster_ == nullptr) return fmt::format("worker {} of {}", worker + 1, size());
  return fmt::format("rank {}", rank_of(worker));
}

void WorkerPool::send(u32 worker, const Order& order) {
  if (worker < locals()) return orders_[worker].put(order);
  cluster_->send(rank_of(worker), serialization::pack(order));
}

std::optional<WorkerPool::Envelope> WorkerPool::receive() {
  if (cluster_ == nullptr) return reports_.take(kLongWait);
  for (std::chrono::microseconds waited{}; waited < kLongWait; waited += Cluster::kPollInterval) {
    if (const std::optional<Cluster::Message> message = cluster_->receive()) {
      return Envelope{locals() + message->sender - 1,
                      serialization::unpack<Report>(message->bytes)};
    }
    if (std::optional<Envelope> local = reports_.take(Cluster::kPollInterval)) return local;
  }
  return std::nullopt;
}

}  // namespace warpsieve
