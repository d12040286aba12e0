#include "schedule/checkpoints/partial_output.hpp"

#include <fmt/core.h>

#include "platform/files/checksum.hpp"
#include "schedule/checkpoints/sidecar.hpp"

namespace warpsieve::checkpoints {
namespace {

namespace fs = std::filesystem;

// Reading a whole draft again could take as long as making it, so only its end is checked.
constexpr u64 kCheckedBytes = 64 * kKiB;

// Another job with the same target gets another draft.
std::string draft_path(const files::Target& target, const Record& record) {
  const std::string job =
      fmt::format("{} {} {}", record.question, record.range.start, record.range.stop);
  return fmt::format("{}.{:08x}.partial", files::follow_links(target.path).string(),
                     files::checksum_of(files::bytes_of(job)) >> 32);
}

}  // namespace

PartialOutput::PartialOutput(files::Target target, const Record& record)
    : target_(std::move(target)), path_(draft_path(target_, record)), bytes_(record.draft.bytes) {
  is_committed_ = record.is_finished && find_committed(record.draft);
  if (is_committed_) return;
  files::require_vacant(target_);
  file_.emplace(open_sidecar(path_, record.draft));
  if (bytes_ != 0 && mark().checksum != record.draft.checksum)
    refuse_as_damaged(path_, "does not match its checkpoint");
  files::require_free_space(*file_, target_.least_bytes - std::min(target_.least_bytes, bytes_));
}

bool PartialOutput::find_committed(Mark saved) {
  if (fs::exists(path_) || !fs::exists(target_.path)) return false;
  file_.emplace(files::Descriptor::for_reading(target_.path));
  return file_->size() >= saved.bytes && mark().checksum == saved.checksum;
}

void PartialOutput::append(std::span<const u8> bytes) {
  write_at(bytes_, bytes);
  if (!is_committed_) file_->start_syncing(bytes_, bytes.size());
  bytes_ += bytes.size();
}

void PartialOutput::write_at(u64 offset, std::span<const u8> bytes) {
  if (!is_committed_) file_->write_at(offset, bytes);
}

Mark PartialOutput::mark() const {
  files::Bytes end(std::min(kCheckedBytes, bytes_ - std::min(bytes_, kHeaderRoom)));
  file_->read_at(bytes_ - end.size(), end);
  return {bytes_, files::checksum_of(end)};
}

void PartialOutput::commit() {
  if (is_committed_) {
    if (file_->size() != bytes_) refuse_as_damaged(target_.path, "is not as this job left it");
    return;
  }
  file_->truncate(bytes_);
  files::inherit_mode(*file_, target_.path);
  file_->sync();
  if (!files::move_into_place(path_, target_)) files::refuse_to_replace(target_.path);
}

}  // namespace warpsieve::checkpoints
