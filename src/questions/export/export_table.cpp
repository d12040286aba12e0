#include "questions/export/export_table.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "matches/phases.hpp"
#include "platform/files/background_writer.hpp"
#include "platform/threads.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve::tables {
namespace {

using files::bytes_of;

// Enough for a host engine to sieve its next chunk while the last is written.
constexpr u64 kWriteBehindBytes = 64 * kMiB;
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
  // All that a resumed job needs, once the entries so far are spilled.
  struct State {
    u64 running_count = 0;
    u64 spilled_entries = 0;
    files::Bytes partial_block;

    void serialize(auto& archive) { archive(running_count, spilled_entries, partial_block); }
  };

  // A long index is spilled to a temporary file, or to its own place in a checkpoint's output.
  Indexer(const Header& header, u32 threads, checkpoints::Checkpoint* checkpoint)
      : header_(header), threads_(threads), checkpoint_(checkpoint) {}

  State& state() { return state_; }
  bool is_empty() const {
    return state_.spilled_entries == 0 && held_.empty() && state_.partial_block.empty();
  }

  // The calling thread runs `meanwhile` once, which hides the time that the others take to wake.
  void add(std::span<const u8> bytes, const std::function<void()>& meanwhile) {
    files::Bytes& partial = state_.partial_block;
    if (partial.size() >= header_.block_bytes) throw DataError("the checkpoint makes no sense");
    if (!partial.empty()) {
      const auto head =
          bytes.first(std::min<u64>(bytes.size(), header_.block_bytes - partial.size()));
      partial.insert(partial.end(), head.begin(), head.end());
      bytes = bytes.subspan(head.size());
      if (partial.size() < header_.block_bytes) return meanwhile();
      add_blocks(partial);
    }
    const u64 whole = round_down(bytes.size(), header_.block_bytes);
    add_blocks(bytes.first(whole), meanwhile);
    partial.assign(bytes.begin() + static_cast<i64>(whole), bytes.end());
  }

  void spill() {
    if (held_.empty()) return;
    const u64 offset = state_.spilled_entries * sizeof(IndexEntry);
    if (checkpoint_ != nullptr) {
      checkpoint_->output()->write_at(header_.index_offset() + offset, bytes_of(held_));
    } else {
      if (!temporary_) temporary_.emplace(temporary_file());
      temporary_->write_at(offset, bytes_of(held_));
    }
    state_.spilled_entries += held_.size();
    held_.clear();
  }

  // Throws DataError unless the state and the spilled entries fit the bits of a resumed output.
  void check_resumed() const {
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
              file.read_at(header_.index_offset() + index * sizeof(stored), bytes_of(&stored, 1)) ==
                  sizeof(stored));
      const IndexEntry found = summarise_block(block);
      running_count += found.running_count;
      require(stored.checksum == found.checksum && stored.running_count == running_count);
    }
    block.resize(state_.partial_block.size());
    file.read_at(sizeof(Header) + state_.spilled_entries * size, block);
    require(running_count == state_.running_count && block == state_.partial_block);
  }

  // Gives the sink the index, and returns the number of set bits.
  u64 finish(const files::ByteSink& sink) {
    add_blocks(state_.partial_block);
    const u64 spilled_bytes = state_.spilled_entries * sizeof(IndexEntry);
    if (checkpoint_ != nullptr)
      checkpoint_->output()->file().copy_to(sink, header_.index_offset(), spilled_bytes);
    if (temporary_) temporary_->copy_to(sink, 0, spilled_bytes);
    sink(bytes_of(held_));
    return state_.running_count;
  }

 private:
  void add_blocks(std::span<const u8> bytes, std::function<void()> meanwhile = {}) {
    const u64 size = header_.block_bytes;
    const u64 blocks = divide_up(bytes.size(), size);
    held_.resize(held_.size() + blocks);
    const std::span added = std::span(held_).last(blocks);
    std::atomic<u64> next = 0;
    repeat_in_parallel(std::min<u64>(threads_, blocks), [&](u32 thread) {
      if (thread == 0 && meanwhile) std::exchange(meanwhile, {})();
      const u64 block = next++;
      if (block >= blocks) return false;
      const auto rest = bytes.subspan(block * size);
      added[block] = summarise_block(rest.first(std::min<u64>(rest.size(), size)));
      return true;
    });
    for (IndexEntry& entry : added)
      entry.running_count = state_.running_count += entry.running_count;
    if (held_.size() >= kMostEntriesHeld) spill();
  }

  Header header_;
  u32 threads_;
  checkpoints::Checkpoint* checkpoint_;
  State state_;
  std::vector<IndexEntry> held_;
  std::optional<files::Descriptor> temporary_;
};

// A worker's copy keeps its buffer from unit to unit.
struct Encoder {
  Layout layout;
  files::Bytes encoded;

  NoResult operator()(const SieveUnit& unit) {
    const Codec codec(layout);
    read_bits(unit.sieve, unit.stretch, [&](const PrimeBits& bits) {
      std::span<const u8> bytes = bytes_of(bits.words, bits.size());
      if (layout != Layout::kMod30) {
        encoded.resize(u64{bits.size()} * codec.bytes_per_word());
        codec.encode(bits, encoded.data(), unit.engine.threads);
        bytes = encoded;
      }
      unit.output(bytes.subspan(bits.range.start % kWordWidth / byte_width(layout),
                                bytes_covering(bits.range, layout)));
    });
    return {};
  }
};

// Gives the sink the range's bits. With an indexer, the header goes first.
void write_bits(const Scheduler& scheduler, Range range, const Header& header, Indexer* indexer,
                const files::ByteSink& sink) {
  std::optional<files::BackgroundWriter> background;
  try {
    // A GPU goes on sieving while the sink is busy.
    if (!scheduler.engine().gpu) background.emplace(sink, kWriteBehindBytes);
  } catch (const MachineError&) {
    // The system has no thread to spare, so this one writes too.
  }
  const auto write = [&](std::span<const u8> bytes) {
    background ? background->write(bytes) : sink(bytes);
  };
  Indexer::State unused;
  Indexer::State& state = indexer != nullptr ? indexer->state() : unused;
  const auto output = [&](std::span<const u8> bytes) {
    if (indexer == nullptr) return write(bytes);
    if (indexer->is_empty()) write(bytes_of(&header, 1));
    indexer->add(bytes, [&] { write(bytes); });
  };
  const SieveJob job{.id = fmt::format("export --layout {}{}", name_of(header.layout),
                                       indexer != nullptr ? "" : " --raw"),
                     .range = range,
                     .output = {output, 1.0 / byte_width(header.layout)}};
  auto phase = sieve_phase<Indexer::State>(job, Encoder{header.layout},
                                           [](Indexer::State& /*state*/, NoResult /*part*/) {});
  phase.spec.before_saving = [&] {
    if (background) background->finish();
    if (indexer != nullptr) indexer->spill();
  };
  if (indexer != nullptr)
    phase.spec.check_resumed = [&](Range /*done*/) { indexer->check_resumed(); };
  scheduler.run(phase, state);
  if (background) background->finish();
}

}  // namespace

void export_bits(const Scheduler& scheduler, Range range, Layout layout,
                 const files::ByteSink& sink) {
  write_bits(scheduler, range, {.layout = layout, .range = range}, nullptr, sink);
}

u64 export_table(const Scheduler& scheduler, Range range, Layout layout,
                 const files::ByteSink& sink, u64 block_bytes) {
  Header header{.layout = layout, .range = range, .block_bytes = block_bytes};
  header.checksum = header.expected_checksum();
  Indexer indexer(header, scheduler.engine().threads, scheduler.checkpoint());
  write_bits(scheduler, range, header, &indexer, sink);

  files::RunningChecksum checksum;
  checksum.add(bytes_of(&header, 1));
  const files::ByteSink checked_sink = [&](std::span<const u8> bytes) {
    checksum.add(bytes);
    sink(bytes);
  };
  checked_sink(files::Bytes(header.index_offset() - sizeof(Header) - header.bit_bytes()));
  Trailer trailer{indexer.finish(checked_sink) + count_primes_without_bits(range, layout), 0};
  checksum.add(bytes_of(&trailer.primes, 1));
  trailer.checksum = checksum.value();
  sink(bytes_of(&trailer, 1));
  return trailer.primes;
}

}  // namespace warpsieve::tables
