#include "schedule/checkpoints/sidecars.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace warpsieve::checkpoints {
namespace {

namespace fs = std::filesystem;

// Another job with the same target gets another partial file.
std::string partial_path(const files::Target& target, const Record& record) {
  const std::string job =
      fmt::format("{} {} {}", record.question, record.range.start, record.range.stop);
  return fmt::format("{}.{:08x}.partial", files::follow_links(target.path).string(),
                     files::checksum_of(files::bytes_of(job)) >> 32);
}

// The file is made only if the mark is at its start.
files::Descriptor open_sidecar(const std::string& path, Mark mark) {
  const int number = open(path.c_str(), O_RDWR | O_CLOEXEC | (mark.bytes == 0 ? O_CREAT : 0), 0666);
  if (number < 0 && errno == ENOENT && mark.bytes != 0)
    refuse_as_damaged(path, "holds the work so far, and is missing");
  files::Descriptor file(number, path);
  file.lock();
  if (file.size() < mark.bytes) refuse_as_damaged(path, "is shorter than its checkpoint says");
  return file;
}

}  // namespace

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

PartialOutput::PartialOutput(files::Target target, const Record& record)
    : target_(std::move(target)),
      path_(partial_path(target_, record)),
      is_committed_(record.is_done != 0 && !fs::exists(path_) && fs::exists(target_.path)) {
  const Mark saved = record.output;
  if (is_committed_) {
    file_.emplace(files::Descriptor::for_reading(target_.path));
    if (file_->size() < saved.bytes) refuse_as_changed();
  } else {
    files::require_vacant(target_);
    file_.emplace(open_sidecar(path_, saved));
    files::require_free_space(*file_,
                              target_.least_bytes - std::min(target_.least_bytes, saved.bytes));
  }

  file_->copy_to([this](std::span<const u8> bytes) { add(bytes); }, 0, saved.bytes);
  // Of the outputs of version 1, only a table is kept, and its own index vouches for it.
  if (saved.bytes != 0 && record.version != 1 && checksum_.value() != saved.checksum)
    refuse_as_changed();
}

void PartialOutput::refuse_as_changed() const {
  refuse_as_damaged(file_->name(),
                    is_committed_ ? "is not as this job left it" : "does not match its checkpoint");
}

void PartialOutput::add(std::span<const u8> bytes) {
  const u64 header_left = target_.header_bytes - std::min(target_.header_bytes, bytes_);
  checksum_.add(bytes.subspan(std::min<u64>(header_left, bytes.size())));
  bytes_ += bytes.size();
}

void PartialOutput::append(std::span<const u8> bytes) {
  write_at(bytes_, bytes);
  if (!is_committed_) file_->start_syncing(bytes_, bytes.size());
  add(bytes);
}

void PartialOutput::write_at(u64 offset, std::span<const u8> bytes) {
  if (!is_committed_) return file_->write_at(offset, bytes);
  files::Bytes stored(bytes.size());
  if (file_->read_at(offset, stored) != stored.size() || !std::ranges::equal(stored, bytes))
    refuse_as_changed();
}

void PartialOutput::commit() {
  if (is_committed_) {
    if (file_->size() != bytes_) refuse_as_changed();
    return;
  }
  file_->truncate(bytes_);
  files::inherit_mode(*file_, target_.path);
  file_->sync();
  if (!files::move_into_place(path_, target_)) files::refuse_to_replace(target_.path);
}

}  // namespace warpsieve::checkpoints
