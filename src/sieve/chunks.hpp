// The loop that takes a range through one engine, a chunk at a time.
#pragma once

#include <functional>

#include "sieve/engine.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {

/// The largest gap between primes below 2^64 is well under this.
inline constexpr u32 kBeyondAnyGap = 4096;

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

// All of these throw WrongResult if a chunk was plainly lost, or came twice.
Pending<u64> start_count(Engine& engine, Range chunk);
Pending<void> start_fold(Engine& engine, Range chunk, const Fold& fold, const FoldSink& sink);

u64 count_primes(Engine& engine, Range range, const ProgressCallback& progress = {});

void read_bits(Engine& engine, const Job& job, const BitSink& sink);
void fold_primes(Engine& engine, const Job& job, const Fold& fold, const FoldSink& sink);
void select_primes(Engine& engine, const Job& job, const Selector& selector,
                   const SelectionSink& sink);

}  // namespace warpsieve
