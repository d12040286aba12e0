#include "cli/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "platform/processes.hpp"
#include "support/catch.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace warpsieve::test {
namespace {

bool read_more(int file, std::string& text) {
  std::array<char, 4096> buffer{};
  const ssize_t size = read(file, buffer.data(), buffer.size());
  if (size > 0) text.append(buffer.data(), size);
  return size > 0;
}

// Each of these two gives the end to read, and then the end to write.
std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

std::array<int, 2> open_terminal() {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE((screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0));
  return {screen, open(ptsname(screen), O_RDWR | O_NOCTTY)};
}

}  // namespace

Process::Process(const std::string& command, Errors errors) {
  const std::array out = open_pipe();
  const std::array err = errors == Errors::kToPipe ? open_pipe() : open_terminal();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);

  // The program is built one folder above the tests.
  const auto folder = program_path().parent_path().parent_path();
  std::array<std::string, 4> words{"sh", "-c", "PATH=\"$0:$PATH\"; " + command, folder};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                 words[3].data()};
  const int failure = posix_spawnp(&id_, "sh", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(out[1]);
  close(err[1]);
  out_ = out[0];
  err_ = err[0];
  REQUIRE(failure == 0);
}

Process::~Process() {
  if (id_ != 0) {
    send(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

void Process::await_error(const std::string& text) {
  while (outcome_.err.find(text) == std::string::npos) REQUIRE(read_more(err_, outcome_.err));
}

void Process::send(int signal) const { kill(id_, signal); }

Outcome Process::finish() {
  while (read_more(out_, outcome_.out)) {
  }
  while (read_more(err_, outcome_.err)) {
  }
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return outcome_;
}

}  // namespace warpsieve::test
