#include "schedule/follower.hpp"

#include <thread>

#include "platform/serialization.hpp"

namespace warpsieve {

void follow(Cluster& cluster, const Engine& engine, const Assignment& assignment) {
  const auto send = [&](const Report& report) { cluster.send(0, serialization::pack(report)); };
  const auto receive = [&] {
    for (;; std::this_thread::sleep_for(Cluster::kPollInterval)) {
      if (const auto message = cluster.receive())
        return serialization::unpack<Order>(message->bytes);
    }
  };
  Order order = serve({send, receive}, engine, assignment);
  if (order.kind != Order::Kind::kTotal) order = receive();
  assignment.phase.restore_total(order.total);
}

void report_failure(Cluster& cluster, const Failure& failure) {
  cluster.send(0, serialization::pack(Report{.kind = Report::Kind::kFailed, .failure = failure}));
}

}  // namespace warpsieve
