#pragma once

#include <optional>

namespace warpsieve::detail {

/// Leaves the thread's current GPU as it was found. It does not touch CUDA until it is armed.
class CallersDevice {
 public:
  CallersDevice() = default;
  CallersDevice(const CallersDevice&) = delete;
  CallersDevice& operator=(const CallersDevice&) = delete;
  ~CallersDevice();

  int arm();

  /// A function that calls the caller's own on the caller's GPU.
  template <class Callback>
  auto around(const Callback& callback) {
    return [this, &callback](auto... arguments) {
      const std::optional<int> ours = change_to(device_);
      callback(arguments...);
      change_to(ours);
    };
  }

 private:
  static std::optional<int> change_to(std::optional<int> device);

  std::optional<int> device_;
};

}  // namespace warpsieve::detail
