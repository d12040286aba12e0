#pragma once

#include <optional>

namespace warpsieve {

/// Undoes any change that a caller's callback makes to the thread's current GPU, since our work
/// goes on there afterwards.
class CallersDevice {
 public:
  /// Unless a GPU is in use, it does not touch CUDA.
  explicit CallersDevice(bool is_gpu_in_use);

  template <class Callback>
  auto guard(const Callback& callback) const {
    return [this, &callback](auto... arguments) {
      try {
        callback(arguments...);
      } catch (...) {
        restore();
        throw;
      }
      restore();
    };
  }

 private:
  void restore() const;

  std::optional<int> device_;
};

}  // namespace warpsieve
