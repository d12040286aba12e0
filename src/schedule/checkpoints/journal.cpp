#include "schedule/checkpoints/journal.hpp"

#include <utility>

#include "schedule/checkpoints/sidecar.hpp"

namespace warpsieve::checkpoints {

Journal::Journal(const std::string& path, Mark mark, u64 start)
    : file_(open_sidecar(path, mark)),
      bytes_(mark.bytes),
      start_(start),
      unplayed_bytes_(mark.bytes - start) {
  file_.copy_to([&](std::span<const u8> bytes) { checksum_.add(bytes); }, 0, bytes_);
  if (bytes_ != 0 && checksum_.value() != mark.checksum)
    refuse_as_damaged(path, "does not match its checkpoint");
}

void Journal::replay(const files::ByteSink& sink) {
  file_.copy_to(sink, start_, std::exchange(unplayed_bytes_, 0));
}

void Journal::append(std::span<const u8> bytes) {
  file_.write_at(bytes_, bytes);
  checksum_.add(bytes);
  bytes_ += bytes.size();
}

}  // namespace warpsieve::checkpoints
