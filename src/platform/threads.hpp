// Sharing work among threads. A thread that the system does not run holds nobody up unless it has
// taken a task, and no wait spins for long. OpenMP's barriers promise neither.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "math/integers.hpp"

namespace warpsieve {

/// Up to `threads` threads each call `step` with their number, until it returns false. The calling
/// thread is 0, and the others may come late or never. An exception ends the steps of all, and is
/// rethrown. Within a step, work is not shared again.
void repeat_in_parallel(u32 threads, const std::function<bool(u32 thread)>& step);

/// Calls `body` with each task below `tasks`, which threads take in order as they become free.
void parallel_for(u64 tasks, u32 threads, const std::function<void(u64 task)>& body);

/// It also tells `body` the number of its thread.
void parallel_for_each(u64 tasks, u32 threads,
                       const std::function<void(u64 task, u32 thread)>& body);

/// Calls `body` with each index below `size`. A thread takes `share` of them at a time.
template <class Body>
void parallel_for(u64 size, u64 share, u32 threads, const Body& body) {
  parallel_for(divide_up(size, share), threads, [&](u64 task) {
    const u64 end = std::min(size, (task + 1) * share);
    for (u64 index = task * share; index < end; ++index) body(index);
  });
}

/// While this lives, its thread calls `beat` between the steps and tasks that it takes, about ten
/// times a second. So work of any length can be cancelled by a beat that throws.
class Heartbeat {
 public:
  /// With no function, it silences the thread's earlier heartbeat.
  explicit Heartbeat(std::function<void()> beat = {});
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat();

  /// For use within a long step. It also ends that step if another thread's has failed.
  static void beat_if_due();

 private:
  std::function<void()> beat_;
  Heartbeat* outer_;
  std::chrono::steady_clock::time_point due_;
};

/// Where threads wait for a condition on atomic variables.
class WaitingRoom {
 public:
  void wait_until(const std::function<bool()>& is_met);
  /// To be called after each change that may meet a condition.
  void notify();

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  std::atomic<u32> sleepers_ = 0;
};

/// Throws MachineError if the system will not start another thread.
std::jthread start_thread(std::function<void(const std::stop_token&)> body);

}  // namespace warpsieve
