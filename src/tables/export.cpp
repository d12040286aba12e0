#include "tables/export.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "files/background_writer.hpp"

namespace warpsieve::tables {
namespace {

using files::bytes_of;

// Enough for a host engine to sieve its next chunk while the last is written.
constexpr u64 kWriteBehindBytes = 64 * kMiB;

// An index that outgrows this waits for its turn in a temporary file.
constexpr u64 kMostEntriesHeld = 256 * kKiB;

files::Descriptor temporary_file() {
  std::string path = std::filesystem::temp_directory_path() / "warpsieve-index-XXXXXX";
  files::Descriptor file(mkostemp(path.data(), O_CLOEXEC), "a temporary file");
  unlink(path.c_str());
  return file;
}

// Builds the index of bytes that come in pieces of any size.
class Indexer {
 public:
  Indexer(u64 block_bytes, u32 threads) : block_bytes_(block_bytes), threads_(threads) {}

  void add(std::span<const u8> bytes) {
    if (!partial_.empty()) {
      const auto head = bytes.first(std::min(bytes.size(), block_bytes_ - partial_.size()));
      partial_.insert(partial_.end(), head.begin(), head.end());
      bytes = bytes.subspan(head.size());
      if (partial_.size() < block_bytes_) return;
      add_blocks(partial_);
    }
    const u64 whole = round_down(bytes.size(), block_bytes_);
    add_blocks(bytes.first(whole));
    partial_.assign(bytes.begin() + static_cast<i64>(whole), bytes.end());
  }

  // Gives the sink the index, and returns the number of set bits.
  u64 finish(const files::ByteSink& sink) {
    add_blocks(partial_);
    std::vector<u8> piece(spilled_ ? kMiB : 0);
    for (u64 offset = 0, size = 0; spilled_ && (size = spilled_->read_at(offset, piece)) != 0;
         offset += size) {
      sink({piece.data(), size});
    }
    sink(bytes_of(entries_.data(), entries_.size()));
    return running_count_;
  }

 private:
  void add_blocks(std::span<const u8> bytes) {
    const u64 blocks = divide_up(bytes.size(), block_bytes_);
    entries_.resize(entries_.size() + blocks);
    const std::span added = std::span(entries_).last(blocks);
#pragma omp parallel for num_threads(threads_) if (blocks > 1)
    for (u64 block = 0; block < blocks; ++block) {
      const auto rest = bytes.subspan(block * block_bytes_);
      added[block] = summarise_block(rest.first(std::min(rest.size(), block_bytes_)));
    }
    for (IndexEntry& entry : added) entry.running_count = running_count_ += entry.running_count;

    if (entries_.size() < kMostEntriesHeld) return;
    if (!spilled_) spilled_.emplace(temporary_file());
    spilled_->write(bytes_of(entries_.data(), entries_.size()));
    entries_.clear();
  }

  u64 block_bytes_;
  u32 threads_;
  u64 running_count_ = 0;
  std::vector<u8> partial_;
  std::vector<IndexEntry> entries_;
  std::optional<files::Descriptor> spilled_;
};

// `inspect` sees each piece before `sink` does, and on the caller's thread.
void encode_range(Engine& engine, const Job& job, Layout layout, const files::ByteSink& inspect,
                  const files::ByteSink& sink) {
  std::optional<files::BackgroundWriter> background;
  if (!engine.works_ahead()) background.emplace(sink, kWriteBehindBytes);
  const Codec codec(layout);
  std::vector<u8> encoded;
  read_bits(engine, job, [&](const PrimeBits& bits) {
    std::span<const u8> bytes = bytes_of(bits.words, bits.size());
    if (layout != Layout::kMod30) {
      encoded.resize(u64{bits.size()} * codec.bytes_per_word());
      codec.encode(bits, encoded.data(), engine.threads());
      bytes = encoded;
    }
    bytes = bytes.subspan(bits.range.start % kWordWidth / byte_width(layout),
                          bytes_covering(bits.range, layout));
    inspect(bytes);
    background ? background->write(bytes) : sink(bytes);
  });
  if (background) background->finish();
}

}  // namespace

void export_bits(Engine& engine, const Job& job, Layout layout, const files::ByteSink& sink) {
  encode_range(
      engine, job, layout, [](std::span<const u8> /*bytes*/) {}, sink);
}

u64 export_table(Engine& engine, const Job& job, Layout layout, const files::ByteSink& sink,
                 u64 block_bytes) {
  engine.require_covered(job.range);  // before a header reaches a pipe
  RunningChecksum checksum;
  const files::ByteSink checked_sink = [&](std::span<const u8> bytes) {
    checksum.add(bytes);
    sink(bytes);
  };
  Header header{.layout = layout, .range = job.range, .block_bytes = block_bytes};
  header.checksum = header.expected_checksum();
  checked_sink(bytes_of(&header, 1));

  Indexer indexer(block_bytes, engine.threads());
  encode_range(
      engine, job, layout, [&](std::span<const u8> bytes) { indexer.add(bytes); }, sink);
  checked_sink(std::vector<u8>(header.index_offset() - sizeof(Header) - header.bit_bytes()));

  Trailer trailer{indexer.finish(checked_sink) + count_primes_without_bits(job.range, layout), 0};
  checksum.add(bytes_of(&trailer.primes, 1));
  trailer.checksum = checksum.value();
  sink(bytes_of(&trailer, 1));
  return trailer.primes;
}

}  // namespace warpsieve::tables
