#include "support/faulty_disk.hpp"

#include <sys/types.h>

#include <algorithm>
#include <cerrno>
#include <mutex>

namespace warpsieve::test {
namespace {

std::mutex mutex;
DiskFaults current;

void set_faults(DiskFaults faults) {
  const std::lock_guard lock(mutex);
  current = faults;
}

}  // namespace

FaultyDisk::FaultyDisk(DiskFaults faults) { set_faults(faults); }
FaultyDisk::~FaultyDisk() { set_faults({}); }

#ifdef __linux__
namespace {

template <class Write>
ssize_t write_some(std::size_t size, Write write) {
  const std::lock_guard lock(mutex);
  size = std::min({size, current.most_per_write, current.free_bytes});
  current.free_bytes -= size;
  if (size != 0) return write(size);
  errno = ENOSPC;
  return -1;
}

bool refuses_with(int error) {
  const std::lock_guard lock(mutex);
  if (current.is_primitive) errno = error;
  return current.is_primitive;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

ssize_t __real_write(int file, const void* bytes, std::size_t size);
ssize_t __real_pwrite(int file, const void* bytes, std::size_t size, off_t offset);
int __real_fsync(int file);
int __real_link(const char* from, const char* to);
int __real_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags);
int __real_renameat2(int from_folder, const char* from, int to_folder, const char* to, u32 flags);

int __wrap_link(const char* from, const char* to) {
  return refuses_with(EPERM) ? -1 : __real_link(from, to);
}

int __wrap_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return refuses_with(EPERM) ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}

int __wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to, u32 flags) {
  return refuses_with(EINVAL) ? -1 : __real_renameat2(from_folder, from, to_folder, to, flags);
}

ssize_t __wrap_write(int file, const void* bytes, std::size_t size) {
  return write_some(size, [&](std::size_t some) { return __real_write(file, bytes, some); });
}

ssize_t __wrap_pwrite(int file, const void* bytes, std::size_t size, off_t offset) {
  return write_some(size,
                    [&](std::size_t some) { return __real_pwrite(file, bytes, some, offset); });
}

int __wrap_fsync(int file) {
  if (const std::lock_guard lock(mutex); current.fails_to_sync) {
    errno = EIO;
    return -1;
  }
  return __real_fsync(file);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
#endif

}  // namespace warpsieve::test
