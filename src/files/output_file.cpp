#include "files/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <random>

#include "warpsieve/errors.hpp"

namespace warpsieve::files {
namespace {

namespace fs = std::filesystem;

// The disk starts on each such stretch at once, and so is busy while the sieve is.
constexpr u64 kFlushBytes = 32 * kMiB;

std::atomic<const char*> unfinished_name = nullptr;

[[noreturn]] void refuse_to_replace(const std::string& path) {
  throw RequestError(fmt::format("{} already exists\nUse --force to replace it.", path));
}

// Such as /dev/stdout, which may lead to an ordinary file that is not ours to replace.
bool names_a_descriptor(const std::string& path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

// A link stays a link, even if it leads nowhere yet: what is replaced is its target.
fs::path follow_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

void require_free_space(const Descriptor& file, u64 bytes) {
  struct statvfs disk {};
  if (fstatvfs(file.number(), &disk) != 0 || disk.f_blocks == 0) return;  // it cannot say
  const u128 free = u128{disk.f_bavail} * disk.f_frsize;
  if (bytes <= free) return;
  throw MachineError(fmt::format("{} needs at least {} MiB, but its disk has {} MiB free",
                                 file.name(), divide_up(bytes, kMiB),
                                 static_cast<u64>(free / kMiB)));
}

std::string link_to(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.number());
}

// Returns false, with errno set, if it fails. EEXIST means that the name is taken.
bool rename_unless_taken(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL && errno != ENOSYS) return false;
  return link(from, to) == 0 && unlink(from) == 0;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, bool replace, u64 least_bytes) : replace_(replace) {
  if (path.empty()) throw RequestError("the name of the output file is empty");
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (path == "-") {
    file_.emplace(dup(STDOUT_FILENO), "standard output");
  } else if (path.ends_with('/') || (exists && S_ISDIR(old.st_mode))) {
    throw RequestError(fmt::format("{} is a folder; name a file", path));
  } else if (!exists && errno != ENOENT) {
    throw_system_error("open", path);
  } else if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path))) {
    file_.emplace(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path);
  } else {
    if (exists && !replace) refuse_to_replace(path);
    open_draft(path);
    if (exists) fchmod(file_->number(), old.st_mode & 0777);  // some file systems have no modes
    try {
      require_free_space(*file_, least_bytes);
    } catch (const MachineError&) {
      remove_unfinished_output();
      throw;
    }
  }
}

OutputFile::~OutputFile() {
  if (!has_hidden_name_) return;
  unlink(hidden_name_.c_str());
  unfinished_name = nullptr;
}

void OutputFile::open_draft(const std::string& path) {
  target_ = follow_links(path);
  hidden_name_ =
      target_.parent_path() / fmt::format(".warpsieve-{:08x}.partial", std::random_device()());
  const int nameless = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (nameless >= 0) file_.emplace(nameless, path);
  if (file_ && access(link_to(*file_).c_str(), F_OK) == 0) return;

  file_.emplace(open(hidden_name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666), path);
  has_hidden_name_ = true;
  unfinished_name = hidden_name_.c_str();
}

void OutputFile::name_draft() {
  if (has_hidden_name_) return;
  unfinished_name = hidden_name_.c_str();
  has_hidden_name_ = true;
  if (linkat(AT_FDCWD, link_to(*file_).c_str(), AT_FDCWD, hidden_name_.c_str(),
             AT_SYMLINK_FOLLOW) != 0) {
    throw_system_error("create", file_->name());
  }
}

void OutputFile::write(std::span<const u8> bytes) {
  file_->write(bytes);
  written_ += bytes.size();
  if (target_.empty() || written_ - flushed_ < kFlushBytes) return;
  // Only a hint. Any failure shows again when the file is synced.
  sync_file_range(file_->number(), static_cast<off_t>(flushed_), 0, SYNC_FILE_RANGE_WRITE);
  flushed_ = written_;
}

void OutputFile::commit() {
  if (target_.empty()) return;
  if (fsync(file_->number()) != 0) throw_system_error("write to", file_->name());
  name_draft();
  const bool renamed = replace_ ? std::rename(hidden_name_.c_str(), target_.c_str()) == 0
                                : rename_unless_taken(hidden_name_.c_str(), target_.c_str());
  if (!renamed && errno == EEXIST) refuse_to_replace(file_->name());
  if (!renamed) throw_system_error("create", file_->name());

  // A folder that cannot be opened or synced still holds the whole file.
  if (const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(Descriptor(folder, target_.parent_path()).number());
  }
}

void remove_unfinished_output() {
  if (const char* name = unfinished_name.exchange(nullptr)) unlink(name);
}

}  // namespace warpsieve::files
