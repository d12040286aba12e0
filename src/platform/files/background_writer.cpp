#include "platform/files/background_writer.hpp"

#include "platform/threads.hpp"

namespace warpsieve::files {

BackgroundWriter::BackgroundWriter(ByteSink sink, u64 most_bytes)
    : sink_(std::move(sink)),
      most_bytes_(most_bytes),
      thread_(start_thread(std::bind_front(&BackgroundWriter::drain, this))) {}

std::unique_lock<std::mutex> BackgroundWriter::wait_until_holding(u64 most_bytes) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return held_bytes_ <= most_bytes || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  return lock;
}

void BackgroundWriter::write(std::span<const u8> bytes) {
  if (bytes.empty()) return;
  std::unique_lock lock = wait_until_holding(most_bytes_);
  std::vector<u8> copy = std::move(spare_);
  lock.unlock();
  copy.assign(bytes.begin(), bytes.end());
  lock.lock();
  queue_.push_back(std::move(copy));
  held_bytes_ += bytes.size();
  changed_.notify_all();
}

void BackgroundWriter::finish() { wait_until_holding(0); }

void BackgroundWriter::drain(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_bytes = [&] { return !queue_.empty(); };
  while (!failure_ && changed_.wait(lock, stop, has_bytes) && !stop.stop_requested()) {
    std::vector<u8> bytes = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      sink_(bytes);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    held_bytes_ -= bytes.size();
    spare_ = std::move(bytes);
    changed_.notify_all();
  }
}

}  // namespace warpsieve::files
