#pragma once

#include <sys/types.h>

#include <string>

namespace warpsieve::test {

struct Outcome {
  int status = 0;  // the exit status, or minus the signal that killed the process
  std::string out;
  std::string err;
};

/// A shell command in which `warpsieve` is the program under test.
class Process {
 public:
  enum class Errors { kToPipe, kToTerminal };

  explicit Process(const std::string& command, Errors errors = Errors::kToPipe);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Reads standard error until it holds `text`.
  void await_error(const std::string& text);
  void send(int signal) const;
  Outcome finish();

 private:
  pid_t id_ = 0;
  int out_ = -1;
  int err_ = -1;
  Outcome outcome_;
};

inline Outcome run(const std::string& command) { return Process(command).finish(); }

}  // namespace warpsieve::test
