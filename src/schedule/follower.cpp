#include "schedule/follower.hpp"

#include <thread>

namespace warpsieve {

using files::Archive;

void follow(Cluster& cluster, Engine& engine, Range job, const Task& task, const Steps& steps) {
  const auto await_order = [&] {
    for (;; std::this_thread::sleep_for(Cluster::kPollInterval)) {
      if (const auto message = cluster.receive()) return Archive::unpack<Order>(message->bytes);
    }
  };
  serve({[&](Report report) { cluster.send(0, Archive::pack(report)); }, await_order}, engine, job,
        task, steps);
  throw Dismissed();
}

void report_failure(Cluster& cluster, const Failure& failure) {
  Report report{.kind = Report::Kind::kFailed, .failure = failure};
  cluster.send(0, Archive::pack(report));
}

}  // namespace warpsieve
