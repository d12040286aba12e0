#include "checkpoints/journal.hpp"

#include <fcntl.h>

#include <cerrno>

namespace warpsieve::checkpoints {

files::Descriptor open_companion(const std::string& path, Mark mark) {
  const int number = open(path.c_str(), O_RDWR | O_CLOEXEC | (mark.bytes == 0 ? O_CREAT : 0), 0666);
  if (number < 0 && errno == ENOENT && mark.bytes != 0)
    refuse_as_damaged(path, "holds the work so far, and is missing");
  files::Descriptor file(number, path);
  file.lock();
  if (file.size() < mark.bytes) refuse_as_damaged(path, "is shorter than its checkpoint says");
  return file;
}

Journal::Journal(const std::string& path, Mark mark)
    : file_(open_companion(path, mark)), bytes_(mark.bytes) {
  replay([&](std::span<const u8> bytes) { checksum_.add(bytes); });
  if (bytes_ != 0 && checksum_.value() != mark.checksum)
    refuse_as_damaged(path, "does not match its checkpoint");
}

void Journal::replay(const files::ByteSink& sink) const { file_.copy_to(sink, 0, bytes_); }

void Journal::append(std::span<const u8> bytes) {
  file_.write_at(bytes_, bytes);
  checksum_.add(bytes);
  bytes_ += bytes.size();
}

}  // namespace warpsieve::checkpoints
