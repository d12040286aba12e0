#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>

#include "platform/system.hpp"

namespace warpsieve::system_calls {
namespace {

std::string link_to(int file) { return "/proc/self/fd/" + std::to_string(file); }

}  // namespace

int open_nameless(const char* folder) {
  const int file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (file < 0 || access(link_to(file).c_str(), F_OK) == 0) return file;
  close(file);  // without /proc, it could never get a name
  return -1;
}

bool give_name(int file, const char* path) {
  return linkat(AT_FDCWD, link_to(file).c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool rename_exclusively(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno == EINVAL || errno == ENOSYS) errno = ENOTSUP;
  return false;
}

bool sync_to_disk(int file) { return fsync(file) == 0; }

void start_storing(int file, u64 offset, u64 bytes) {
  sync_file_range(file, static_cast<off_t>(offset), static_cast<off_t>(bytes),
                  SYNC_FILE_RANGE_WRITE);
}

void prefer_huge_pages(void* memory, u64 bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }

}  // namespace warpsieve::system_calls
