#include "platform/files/locked_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace warpsieve::files {
namespace {

// A lock belongs to a file and not to its name, so the name may have moved on before we got it.
bool is_still_named(const Descriptor& file, const std::string& path) {
  struct stat held {};
  struct stat named {};
  return fstat(file.number(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino && held.st_dev == named.st_dev;
}

}  // namespace

LockedFile::LockedFile(std::string path) : path_(std::move(path)) {
  if (is_stream(path_)) throw RequestError(path_ + " is not an ordinary file; name one that is");
  const int number = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (number < 0 && errno == ENOENT) return;
  held_.emplace(number, path_).lock();
  if (!is_still_named(*held_, path_)) refuse_as_in_use(path_);
}

std::optional<Bytes> LockedFile::read(u64 most_bytes) const {
  if (!held_) return std::nullopt;
  Bytes bytes(std::min(held_->size(), most_bytes));
  bytes.resize(held_->read_at(0, bytes));
  return bytes;
}

void LockedFile::replace(std::span<const u8> bytes) {
  const std::filesystem::path place = follow_links(path_);
  const std::string hidden = place.parent_path() / ("." + place.filename().string() + ".saving");
  Descriptor next(open(hidden.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666), path_);
  next.lock();
  if (!is_still_named(next, hidden)) refuse_as_in_use(path_);
  try {
    next.truncate(0);
    next.write(bytes);
    inherit_mode(next, path_);
    next.sync();
    if (!move_into_place(hidden, {path_, held_.has_value()})) refuse_as_in_use(path_);
  } catch (const Error&) {
    unlink(hidden.c_str());
    throw;
  }
  held_.emplace(std::move(next));
}

}  // namespace warpsieve::files
