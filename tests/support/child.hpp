#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <functional>

namespace warpsieve::test {

/// Whether `property` returns true in a forked child. One that hangs is ended after a minute.
inline bool holds_in_child(const std::function<bool()>& property) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    try {
      _exit(property() ? 0 : 2);
    } catch (...) {
      _exit(3);
    }
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace warpsieve::test
