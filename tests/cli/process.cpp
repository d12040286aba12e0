#include "cli/process.hpp"

#include <fcntl.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <utility>

#include "support/catch.hpp"

namespace warpsieve::test {
namespace {

bool read_more(int file, std::string& text) {
  std::array<char, 4096> buffer{};
  const ssize_t size = read(file, buffer.data(), buffer.size());
  if (size > 0) text.append(buffer.data(), size);
  return size > 0;
}

}  // namespace

Process::Process(const std::string& command, Errors errors) {
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  REQUIRE(pipe2(out.data(), O_CLOEXEC) == 0);
  REQUIRE((errors == Errors::kToPipe
               ? pipe2(err.data(), O_CLOEXEC)
               : openpty(err.data(), &err[1], nullptr, nullptr, nullptr)) == 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);

  // The program is built one folder above the tests.
  const auto folder = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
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
