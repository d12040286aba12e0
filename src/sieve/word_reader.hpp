#pragma once

#include <vector>

#include "sieve/engine.hpp"

namespace warpsieve {

/// A range's bits for a caller that pulls them, a chunk at a time.
class WordReader {
 public:
  /// The engine is not touched until the first read, and serves nobody else from then on.
  WordReader(Engine& engine, Range range) : engine_(engine), range_(range), unread_(range) {}

  /// The next words, from one to `most`, or none at the end. They last until the next call.
  std::optional<PrimeBits> next(u64 most);

  /// Whether next() will leave the engine alone.
  bool holds_words() const { return untaken_.has_value(); }

 private:
  void read_chunk();

  Engine& engine_;
  Range range_;
  std::optional<Range> unread_;
  std::optional<Range> untaken_;  // of the chunk that is held
  PrimeBits held_;
  std::vector<u64> words_;
};

}  // namespace warpsieve
