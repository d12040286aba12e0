#include "questions/export/indexer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "platform/threads.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::tables {
namespace {

constexpr u64 kMostEntriesHeld = 256 * kKiB;

files::Descriptor temporary_file() {
  std::string path = std::filesystem::temp_directory_path() / "warpsieve-index-XXXXXX";
  files::Descriptor file(mkostemp(path.data(), O_CLOEXEC), "a temporary file");
  unlink(path.c_str());
  return file;
}

}  // namespace

void Indexer::add(std::span<const u8> bytes) {
  files::Bytes& partial = state_.partial_block;
  if (partial.size() >= header_.block_bytes) throw DataError("the checkpoint makes no sense");
  if (!partial.empty()) {
    const auto head = bytes.first(std::min(bytes.size(), header_.block_bytes - partial.size()));
    partial.insert(partial.end(), head.begin(), head.end());
    bytes = bytes.subspan(head.size());
    if (partial.size() < header_.block_bytes) return;
    add_blocks(partial);
  }
  const u64 whole = round_down(bytes.size(), header_.block_bytes);
  add_blocks(bytes.first(whole));
  partial.assign(bytes.begin() + static_cast<i64>(whole), bytes.end());
}

void Indexer::add_blocks(std::span<const u8> bytes) {
  const u64 size = header_.block_bytes;
  const u64 blocks = divide_up(bytes.size(), size);
  held_.resize(held_.size() + blocks);
  const std::span added = std::span(held_).last(blocks);
  parallel_for(blocks, threads_, [&](u64 block) {
    const auto rest = bytes.subspan(block * size);
    added[block] = summarise_block(rest.first(std::min(rest.size(), size)));
  });
  for (IndexEntry& entry : added) entry.running_count = state_.running_count += entry.running_count;
  if (held_.size() >= kMostEntriesHeld) spill();
}

void Indexer::spill() {
  if (held_.empty()) return;
  const u64 offset = state_.spilled_entries * sizeof(IndexEntry);
  if (checkpoint_ != nullptr) {
    checkpoint_->output()->write_at(header_.index_offset() + offset, files::bytes_of(held_));
  } else {
    if (!temporary_) temporary_.emplace(temporary_file());
    temporary_->write_at(offset, files::bytes_of(held_));
  }
  state_.spilled_entries += held_.size();
  held_.clear();
}

void Indexer::check_resumed() const {
  const files::Descriptor& file = checkpoint_->output()->file();
  const u64 size = header_.block_bytes;
  const auto require = [&](bool holds) {
    if (!holds) checkpoints::refuse_as_damaged(file.name(), "does not match its checkpoint");
  };

  files::Bytes block(size);
  u64 running_count = 0;
  for (u64 index = 0; index < state_.spilled_entries; ++index) {
    IndexEntry stored{};
    require(file.read_at(sizeof(Header) + index * size, block) == size &&
            file.read_at(header_.index_offset() + index * sizeof(stored),
                         files::bytes_of(&stored, 1)) == sizeof(stored));
    const IndexEntry found = summarise_block(block);
    running_count += found.running_count;
    require(stored.checksum == found.checksum && stored.running_count == running_count);
  }
  block.resize(state_.partial_block.size());
  file.read_at(sizeof(Header) + state_.spilled_entries * size, block);
  require(running_count == state_.running_count && block == state_.partial_block);
}

u64 Indexer::finish(const files::ByteSink& sink) {
  add_blocks(state_.partial_block);
  const u64 spilled_bytes = state_.spilled_entries * sizeof(IndexEntry);
  if (checkpoint_ != nullptr)
    checkpoint_->output()->file().copy_to(sink, header_.index_offset(), spilled_bytes);
  if (temporary_) temporary_->copy_to(sink, 0, spilled_bytes);
  sink(files::bytes_of(held_));
  return state_.running_count;
}

}  // namespace warpsieve::tables
