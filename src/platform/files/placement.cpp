#include "platform/files/placement.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>

#include "platform/system.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::files {
namespace {

namespace fs = std::filesystem;

// Returns false, with errno set, if it fails. EEXIST means that the name is taken.
bool rename_unless_taken(const char* from, const char* to) {
  if (system_calls::rename_exclusively(from, to)) return true;
  if (errno != ENOTSUP) return false;
  if (link(from, to) == 0) return unlink(from) == 0;
  if (errno == EEXIST) return false;
  // Some mounts have no hard links either. Only there can another process slip in between.
  if (access(to, F_OK) != 0) return std::rename(from, to) == 0;
  errno = EEXIST;
  return false;
}

}  // namespace

std::optional<int> descriptor_named(std::string_view path) {
  if (path == "/dev/stdin") return STDIN_FILENO;
  if (path == "/dev/stdout" || path == "-") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    int number = 0;
    const auto [end, error] = std::from_chars(path.begin() + folder.size(), path.end(), number);
    if (error == std::errc() && end == path.end()) return number;
  }
  return std::nullopt;
}

bool is_stream(const std::string& path) {
  if (path.empty()) throw RequestError("the name of the file is empty");
  if (descriptor_named(path)) return true;
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (path.ends_with('/') || (exists && S_ISDIR(status.st_mode)))
    throw RequestError(fmt::format("{} is a folder; name a file", path));
  if (!exists && errno != ENOENT) throw_system_error("open", path);
  return exists && !S_ISREG(status.st_mode);
}

fs::path follow_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

void refuse_to_replace(const std::string& path) {
  throw RequestError(fmt::format("{} already exists\nUse --force to replace it.", path));
}

void require_vacant(const Target& target) {
  if (!target.replace && access(target.path.c_str(), F_OK) == 0) refuse_to_replace(target.path);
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

void inherit_mode(const Descriptor& partial, const std::string& path) {
  struct stat old {};
  if (stat(path.c_str(), &old) != 0) return;
  fchmod(partial.number(), old.st_mode & 0777);  // some file systems have no modes
}

bool move_into_place(const fs::path& partial, const Target& target) {
  const fs::path place = follow_links(target.path);
  const bool renamed = target.replace ? std::rename(partial.c_str(), place.c_str()) == 0
                                      : rename_unless_taken(partial.c_str(), place.c_str());
  if (!renamed && errno == EEXIST) return false;
  if (!renamed) throw_system_error("create", target.path);

  // A folder that cannot be opened or synced still holds the whole file.
  if (const int folder = open(place.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    system_calls::sync_to_disk(Descriptor(folder, place.parent_path()).number());
  }
  return true;
}

}  // namespace warpsieve::files
