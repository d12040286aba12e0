// The one loop that takes a job through an engine.
#pragma once

#include <functional>

#include "engines/engine.hpp"

namespace warpsieve {

/// Told of each finished piece of a job, in order.
using ProgressCallback = std::function<void(Range done)>;

struct Job {
  Range range;
  ProgressCallback progress;
};

/// How a job is cut, beyond what its engine asks for.
struct Chunking {
  Need need = Need::kBits;

  /// The start of what remains that no chunk may pass.
  std::function<Range(Range remaining)> limit;
};

/// Calls `start` for each chunk, and awaits the results in order. Chunks of bits meet at the edges
/// of words.
void for_each_chunk(Engine& engine, const Job& job, const Chunking& chunking,
                    const std::function<Pending<void>(Range chunk)>& start);

u64 count_primes(Engine& engine, Range range, const ProgressCallback& progress = {});

void read_bits(Engine& engine, const Job& job, const BitSink& sink);
void fold_primes(Engine& engine, const Job& job, const Fold& fold, const TallySink& sink);
void pick_primes(Engine& engine, const Job& job, const Pick& pick, const PickSink& sink);

}  // namespace warpsieve
