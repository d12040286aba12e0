#include "schedule/checkpoints/sidecar.hpp"

#include <fcntl.h>

#include <cerrno>

namespace warpsieve::checkpoints {

files::Descriptor open_sidecar(const std::string& path, Mark mark) {
  const int number = open(path.c_str(), O_RDWR | O_CLOEXEC | (mark.bytes == 0 ? O_CREAT : 0), 0666);
  if (number < 0 && errno == ENOENT && mark.bytes != 0)
    refuse_as_damaged(path, "holds the work so far, and is missing");
  files::Descriptor file(number, path);
  file.lock();
  if (file.size() < mark.bytes) refuse_as_damaged(path, "is shorter than its checkpoint says");
  return file;
}

}  // namespace warpsieve::checkpoints
