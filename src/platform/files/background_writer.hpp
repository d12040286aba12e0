#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/files/bytes.hpp"

namespace warpsieve::files {

/// Passes bytes to a sink on a thread of its own, and holds up to `most_bytes` for it.
class BackgroundWriter {
 public:
  BackgroundWriter(ByteSink sink, u64 most_bytes);

  /// Each throws what the sink threw earlier, if it did.
  void write(std::span<const u8> bytes);
  void finish();

 private:
  void drain(const std::stop_token& stop);
  std::unique_lock<std::mutex> wait_until_holding(u64 most_bytes);

  ByteSink sink_;
  u64 most_bytes_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::vector<u8>> queue_;
  std::vector<u8> spare_;
  u64 held_bytes_ = 0;
  std::exception_ptr failure_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace warpsieve::files
