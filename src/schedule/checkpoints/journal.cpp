#include "schedule/checkpoints/journal.hpp"

#include <utility>

#include "schedule/checkpoints/sidecar.hpp"

namespace warpsieve::checkpoints {

Journal::Journal(const std::string& path, Mark mark)
    : file_(open_sidecar(path, mark)), bytes_(mark.bytes), unplayed_bytes_(mark.bytes) {
  file_.copy_to([&](std::span<const u8> bytes) { checksum_.add(bytes); }, 0, bytes_);
  if (bytes_ != 0 && checksum_.value() != mark.checksum)
    refuse_as_damaged(path, "does not match its checkpoint");
}

void Journal::replay(const files::ByteSink& sink) {
  file_.copy_to(sink, 0, std::exchange(unplayed_bytes_, 0));
}

void Journal::append(std::span<const u8> bytes) {
  file_.write_at(bytes_, bytes);
  checksum_.add(bytes);
  bytes_ += bytes.size();
}

}  // namespace warpsieve::checkpoints
