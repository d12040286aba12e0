#pragma once

#include <thread>

#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve::cli {

/// Ctrl-C and SIGTERM then end the program at once with status 128 + signal, and a closed pipe
/// ends it in silence.
void install_signal_handlers();

/// While it lives, those two signals save the checkpoint first.
class SaveOnSignal {
 public:
  explicit SaveOnSignal(checkpoints::Checkpoint& checkpoint);
  SaveOnSignal(const SaveOnSignal&) = delete;
  SaveOnSignal& operator=(const SaveOnSignal&) = delete;
  ~SaveOnSignal();

 private:
  std::thread watcher_;
};

}  // namespace warpsieve::cli
