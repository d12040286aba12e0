#pragma once

#include <thread>

#include <functional>
#include <string>

namespace warpsieve::cli {

/// Ctrl-C, SIGTERM and SIGHUP then end the program at once with status 128 + signal, and a closed
/// pipe ends it in silence. If the parent had one of those three ignored, as `nohup` does, it stays
/// so.
void install_signal_handlers();

/// While it lives, those three signals save the checkpoint first.
class SaveOnSignal {
 public:
  /// `save` returns false if there is nothing to save yet.
  SaveOnSignal(std::string checkpoint, std::function<bool()> save);
  SaveOnSignal(const SaveOnSignal&) = delete;
  SaveOnSignal& operator=(const SaveOnSignal&) = delete;
  ~SaveOnSignal();

 private:
  std::thread watcher_;
};

}  // namespace warpsieve::cli
