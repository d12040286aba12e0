// For macOS, and for any other system that is not Linux.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "platform/system.hpp"

namespace warpsieve::system_calls {
namespace {

bool unsupported() {
  errno = ENOTSUP;
  return false;
}

}  // namespace

int open_nameless(const char* /*folder*/) {
  unsupported();
  return -1;
}

bool give_name(int /*file*/, const char* /*path*/) { return unsupported(); }

#ifdef __APPLE__

bool rename_exclusively(const char* from, const char* to) {
  if (renamex_np(from, to, RENAME_EXCL) == 0) return true;
  return errno == EINVAL ? unsupported() : false;
}

// On macOS, fsync() leaves the bytes in the drive's cache. Some mounts cannot flush that.
bool sync_to_disk(int file) {
  return fsync(file) == 0 && (fcntl(file, F_FULLFSYNC) == 0 || errno != EIO);
}

#else

bool rename_exclusively(const char* /*from*/, const char* /*to*/) { return unsupported(); }

bool sync_to_disk(int file) { return fsync(file) == 0; }

#endif

void start_storing(int /*file*/, u64 /*offset*/, u64 /*bytes*/) {}

void prefer_huge_pages(void* /*memory*/, u64 /*bytes*/) {}

}  // namespace warpsieve::system_calls
