#include "sieve/chunks.hpp"

#include <fmt/format.h>

#include <deque>
#include <memory>
#include <optional>

namespace warpsieve {
namespace {

// Checks that the pieces of a chunk's result cover it once, and in order.
class Tiling {
 public:
  explicit Tiling(Range chunk) : chunk_(chunk), uncovered_(chunk) {}

  void add(Range piece) {
    if (!uncovered_ || piece.start != uncovered_->start || !uncovered_->contains(piece.stop))
      fail();
    uncovered_ = uncovered_->after(piece);
  }

  void require_whole() const {
    if (uncovered_) fail();
  }

 private:
  [[noreturn]] void fail() const {
    throw WrongResult(
        fmt::format("the engine lost or repeated a part of {} to {}", chunk_.start, chunk_.stop));
  }

  Range chunk_;
  std::optional<Range> uncovered_;
};

// `start` takes a sink for the chunk's pieces.
template <class Sink, class Start>
Pending<void> start_tiled(Range chunk, const Sink& sink, Start start) {
  const auto tiling = std::make_shared<Tiling>(chunk);
  const Pending<void> finish = start([tiling, &sink](const auto& piece) {
    tiling->add(piece.range);
    sink(piece);
  });
  return [tiling, finish] {
    finish();
    tiling->require_whole();
  };
}

}  // namespace

void for_each_chunk(PreparedSieve& sieve, const Stretch& stretch, const Chunking& chunking,
                    const std::function<Pending<void>(Range chunk)>& start) {
  struct Started {
    Range chunk;
    Pending<void> finish;
  };
  std::deque<Started> in_flight;
  std::optional<Range> remaining = stretch.range;
  while (remaining || !in_flight.empty()) {
    if (remaining && in_flight.size() < PreparedSieve::kChunksInFlight) {
      Range chunk = sieve.next_chunk(chunking.limit ? chunking.limit(*remaining) : *remaining);
      if (chunking.need == Need::kBits) chunk = cut_at_word(chunk, *remaining);
      in_flight.push_back({chunk, start(chunk)});
      remaining = remaining->after(chunk);
    } else {
      in_flight.front().finish();
      if (stretch.progress) stretch.progress(in_flight.front().chunk);
      in_flight.pop_front();
    }
  }
}

void require_some_primes(Range chunk, u64 count) {
  if (count != 0 || chunk.stop - chunk.start < kBeyondAnyGap) return;
  throw WrongResult(
      fmt::format("the engine lost the primes from {} to {}", chunk.start, chunk.stop));
}

Pending<u64> start_count(PreparedSieve& sieve, Range chunk) {
  return [chunk, pending = sieve.count(chunk)] {
    const u64 count = pending();
    require_some_primes(chunk, count);
    return count;
  };
}

Pending<void> start_fold(PreparedSieve& sieve, Range chunk, const Fold& fold,
                         const FoldSink& sink) {
  return start_tiled(chunk, sink,
                     [&](FoldSink tiled) { return sieve.fold(chunk, fold, std::move(tiled)); });
}

u64 count_primes(PreparedSieve& sieve, const Stretch& stretch) {
  u64 total = 0;
  for_each_chunk(sieve, stretch, {Need::kCount}, [&](Range chunk) {
    return [&total, count = start_count(sieve, chunk)] { total += count(); };
  });
  return total;
}

void read_bits(PreparedSieve& sieve, const Stretch& stretch, const BitSink& sink) {
  for_each_chunk(sieve, stretch, {}, [&](Range chunk) {
    return start_tiled(chunk, sink,
                       [&](BitSink tiled) { return sieve.bits(chunk, std::move(tiled)); });
  });
}

void fold_primes(PreparedSieve& sieve, const Stretch& stretch, const Fold& fold,
                 const FoldSink& sink) {
  for_each_chunk(sieve, stretch, {},
                 [&](Range chunk) { return start_fold(sieve, chunk, fold, sink); });
}

void select_primes(PreparedSieve& sieve, const Stretch& stretch, const Selector& selector,
                   const SelectionSink& sink) {
  for_each_chunk(sieve, stretch, {}, [&](Range chunk) {
    return start_tiled(chunk, sink.pieces, [&](FoldSink tiled) {
      return sieve.select(chunk, selector,
                          {std::move(tiled), std::cref(sink.numbers), sink.needs_ends});
    });
  });
}

u64 count_primes(const Engine& engine, Range range, const ProgressCallback& progress) {
  return count_primes(*engine.source->prepare(range, Need::kCount), {range, progress});
}

void read_bits(const Engine& engine, const Stretch& stretch, const BitSink& sink) {
  read_bits(*engine.source->prepare(stretch.range, Need::kBits), stretch, sink);
}

}  // namespace warpsieve
