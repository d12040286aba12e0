#include "files/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <system_error>
#include <utility>

#include "warpsieve/errors.hpp"

namespace warpsieve::files {
namespace {

static_assert(std::endian::native == std::endian::little, "integers are stored as they lie");

// Repeats `transfer(done so far)`, which may be short or interrupted, until it gives 0.
template <class Transfer>
u64 transfer_all(u64 size, const char* action, const std::string& name, Transfer transfer) {
  u64 done = 0;
  while (done < size) {
    const ssize_t more = transfer(done);
    if (more == 0) break;
    if (more < 0 && errno != EINTR) throw_system_error(action, name);
    if (more > 0) done += more;
  }
  return done;
}

}  // namespace

void throw_system_error(const std::string& action, const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw MachineError("cannot " + action + " " + name + ": " + cause);
}

Descriptor::Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {
  if (number < 0) throw_system_error("open", name_);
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
                      [&](u64 done) { return ::read(number_, &bytes[done], bytes.size() - done); });
}

u64 Descriptor::read_at(u64 offset, std::span<u8> bytes) const {
  return transfer_all(bytes.size(), "read", name_, [&](u64 done) {
    return pread(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
  });
}

void Descriptor::write(std::span<const u8> bytes) const {
  const u64 written = transfer_all(bytes.size(), "write to", name_, [&](u64 done) {
    return ::write(number_, &bytes[done], bytes.size() - done);
  });
  if (written != bytes.size())
    throw MachineError("cannot write to " + name_ + ": it takes no more");
}

}  // namespace warpsieve::files
