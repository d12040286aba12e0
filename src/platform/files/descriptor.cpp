#include "platform/files/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "platform/stopwatch.hpp"
#include "platform/system.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::files {
namespace {

static_assert(std::endian::native == std::endian::little, "integers are stored as they lie");

// Repeats `transfer(done so far, bytes)`, which may be short or interrupted, until it gives 0.
template <class Transfer>
u64 transfer_all(u64 size, const char* action, const std::string& name, Transfer transfer) {
  u64 done = 0;
  while (done < size) {
    const ssize_t more = transfer(done, std::min(size - done, kGiB));  // macOS refuses 2 GiB
    if (more == 0) break;
    if (more < 0 && errno != EINTR) throw_system_error(action, name);
    if (more > 0) done += more;
  }
  return done;
}

template <class Transfer>
void write_all(u64 size, const std::string& name, Transfer transfer) {
  if (transfer_all(size, "write to", name, transfer) != size)
    throw MachineError("cannot write to " + name + ": it takes no more");
}

}  // namespace

void refuse_as_in_use(const std::string& name) {
  throw RequestError(name + " is in use by another process\nLet that one end first.");
}

void throw_system_error(const std::string& action, const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw MachineError("cannot " + action + " " + name + ": " + cause);
}

Descriptor::Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {
  if (number < 0) throw_system_error("open", name_);
  if (number > STDERR_FILENO) return;
  // A standard stream is closed, and what the process prints to it must not land in this file.
  number_ = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(number);
  if (number_ < 0) throw_system_error("open", name_);
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::for_reading(const std::string& path) {
  if (path == "-") return {dup(STDIN_FILENO), "standard input"};
  return {open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
}

u64 Descriptor::read(std::span<u8> bytes) const {
  return transfer_all(bytes.size(), "read", name_,
                      [&](u64 done, u64 size) { return ::read(number_, &bytes[done], size); });
}

bool Descriptor::append_some(std::string& text) const {
  std::array<char, 64 * kKiB> bytes;
  const u64 size = transfer_all(1, "read", name_, [&](u64 /*done*/, u64 /*size*/) {
    return ::read(number_, bytes.data(), bytes.size());
  });
  text.append(bytes.data(), size);
  return size != 0;
}

bool Descriptor::is_readable_within(std::chrono::milliseconds wait) const {
  pollfd request{number_, POLLIN, 0};
  // macOS answers POLLNVAL for a device, whether or not anything has come.
  return poll(&request, 1, static_cast<int>(wait.count())) > 0 && (request.revents & POLLNVAL) == 0;
}

u64 Descriptor::read_at(u64 offset, std::span<u8> bytes) const {
  return transfer_all(bytes.size(), "read", name_, [&](u64 done, u64 size) {
    return pread(number_, &bytes[done], size, static_cast<off_t>(offset + done));
  });
}

void Descriptor::copy_to(const ByteSink& sink, u64 offset, u64 bytes) const {
  std::vector<u8> piece;
  for (u64 done = 0; done < bytes; done += piece.size()) {
    piece.resize(std::min(kMiB, bytes - done));
    if (read_at(offset + done, piece) != piece.size())
      throw DataError(name_ + " was truncated while it was in use");
    sink(piece);
  }
}

void Descriptor::write(std::span<const u8> bytes) const {
  write_all(bytes.size(), name_,
            [&](u64 done, u64 size) { return ::write(number_, &bytes[done], size); });
}

void Descriptor::write_at(u64 offset, std::span<const u8> bytes) const {
  write_all(bytes.size(), name_, [&](u64 done, u64 size) {
    return pwrite(number_, &bytes[done], size, static_cast<off_t>(offset + done));
  });
}

u64 Descriptor::size() const {
  struct stat status {};
  if (fstat(number_, &status) != 0) throw_system_error("read", name_);
  return status.st_size;
}

void Descriptor::truncate(u64 bytes) const {
  if (ftruncate(number_, static_cast<off_t>(bytes)) != 0) throw_system_error("write to", name_);
}

void Descriptor::start_syncing(u64 offset, u64 bytes) const {
  constexpr u64 kStretch = 32 * kMiB;
  const u64 start = round_down(offset, kStretch);
  const u64 end = round_down(offset + bytes, kStretch);
  // Any failure shows again in sync().
  if (start != end) system_calls::start_storing(number_, start, end - start);
}

void Descriptor::sync() const {
  if (!system_calls::sync_to_disk(number_)) throw_system_error("write to", name_);
}

void Descriptor::lock() const {
  // A process that was just killed keeps its locks until the system has freed its GPU.
  constexpr double kPatienceSeconds = 2;
  const Stopwatch waited;
  // Any other failure means a file system without locks, as on some clusters.
  while (flock(number_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (waited.seconds() > kPatienceSeconds) refuse_as_in_use(name_);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace warpsieve::files
