#pragma once

#include "schedule/checkpoints/checkpoint.hpp"
#include "sieve/table/format.hpp"

namespace warpsieve::tables {

/// Builds the index of bytes that come in pieces of any size.
class Indexer {
 public:
  /// All that a resumed job needs, once the entries so far are spilled.
  struct State {
    u64 running_count = 0;
    u64 spilled_entries = 0;
    files::Bytes partial_block;

    void serialize(auto& archive) { archive(running_count, spilled_entries, partial_block); }
  };

  /// A long index is spilled to a temporary file, or to its own place in a checkpoint's output.
  Indexer(const Header& header, u32 threads, checkpoints::Checkpoint* checkpoint)
      : header_(header), threads_(threads), checkpoint_(checkpoint) {}

  State& state() { return state_; }
  bool is_empty() const {
    return state_.spilled_entries == 0 && held_.empty() && state_.partial_block.empty();
  }

  void add(std::span<const u8> bytes);
  void spill();

  /// Throws DataError unless the state and the spilled entries fit the bits of a resumed output.
  void check_resumed() const;

  /// Gives the sink the index, and returns the number of set bits.
  u64 finish(const files::ByteSink& sink);

 private:
  void add_blocks(std::span<const u8> bytes);

  Header header_;
  u32 threads_;
  checkpoints::Checkpoint* checkpoint_;
  State state_;
  std::vector<IndexEntry> held_;
  std::optional<files::Descriptor> temporary_;
};

}  // namespace warpsieve::tables
