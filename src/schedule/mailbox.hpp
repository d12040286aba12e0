#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace warpsieve {

/// A queue between threads.
template <class T>
class Mailbox {
 public:
  void put(T item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
    filled_.notify_one();
  }

  /// Gives nothing if none has come within the time.
  std::optional<T> take(std::chrono::microseconds patience) {
    std::unique_lock lock(mutex_);
    if (items_.empty() && patience.count() == 0) return std::nullopt;  // a timed wait is slow
    if (!filled_.wait_for(lock, patience, [&] { return !items_.empty(); })) return std::nullopt;
    std::optional<T> item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<T> items_;
};

}  // namespace warpsieve
