#include "platform/files/locked_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "warpsieve/errors.hpp"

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

LockedFile::LockedFile(std::string path, u64 most_bytes, bool (*is_whole)(std::span<const u8>))
    : path_(std::move(path)), most_bytes_(most_bytes) {
  if (is_stream(path_)) throw RequestError(path_ + " is not an ordinary file; name one that is");
  if (take(path_)) {
    // Where a file is put in place by a link, a kill can leave it with both names.
    if (is_still_named(*held_, hidden_name())) unlink(hidden_name().c_str());
    return;
  }
  if (!take(hidden_name())) return;
  if (!is_whole(read().value())) {
    held_.reset();  // the very first save was cut short
  } else if (!move_into_place(hidden_name(), {path_})) {
    refuse_as_in_use(path_);
  }
}

std::string LockedFile::hidden_name() const {
  const std::filesystem::path place = follow_links(path_);
  return place.parent_path() / ("." + place.filename().string() + ".saving");
}

bool LockedFile::take(const std::string& path) {
  const int number = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (number < 0 && errno == ENOENT) return false;
  held_.emplace(number, path_).lock();
  if (!is_still_named(*held_, path)) refuse_as_in_use(path_);
  return true;
}

std::optional<Bytes> LockedFile::read() const {
  if (!held_) return std::nullopt;
  Bytes bytes(std::min(held_->size(), most_bytes_));
  bytes.resize(held_->read_at(0, bytes));
  return bytes;
}

void LockedFile::replace(std::span<const u8> bytes) {
  const std::string hidden = hidden_name();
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
    // If the old file is gone already, the hidden one is all that is left.
    if (!held_ || access(path_.c_str(), F_OK) == 0) unlink(hidden.c_str());
    throw;
  }
  held_.emplace(std::move(next));
}

}  // namespace warpsieve::files
