#include "sieve/chunks.hpp"

#include <fmt/core.h>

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

void for_each_chunk(Engine& engine, const Job& job, const Chunking& chunking,
                    const std::function<Pending<void>(Range chunk)>& start) {
  struct Started {
    Range chunk;
    Pending<void> finish;
  };
  engine.prepare(job.range, chunking.need);
  std::deque<Started> in_flight;
  std::optional<Range> remaining = job.range;
  while (remaining || !in_flight.empty()) {
    if (remaining && in_flight.size() < Engine::kChunksInFlight) {
      Range chunk = engine.next_chunk(chunking.limit ? chunking.limit(*remaining) : *remaining);
      if (chunking.need == Need::kBits) chunk = cut_at_word(chunk, *remaining);
      in_flight.push_back({chunk, start(chunk)});
      remaining = remaining->after(chunk);
    } else {
      in_flight.front().finish();
      if (job.progress) job.progress(in_flight.front().chunk);
      in_flight.pop_front();
    }
  }
}

Pending<u64> start_count(Engine& engine, Range chunk) {
  return [chunk, pending = engine.count(chunk)] {
    const u64 count = pending();
    if (count == 0 && chunk.stop - chunk.start >= kBeyondAnyGap)
      throw WrongResult(
          fmt::format("the engine lost the primes from {} to {}", chunk.start, chunk.stop));
    return count;
  };
}

Pending<void> start_fold(Engine& engine, Range chunk, const Fold& fold, const FoldSink& sink) {
  return start_tiled(chunk, sink,
                     [&](FoldSink tiled) { return engine.fold(chunk, fold, std::move(tiled)); });
}

u64 count_primes(Engine& engine, Range range, const ProgressCallback& progress) {
  u64 total = 0;
  for_each_chunk(engine, {range, progress}, {Need::kCount}, [&](Range chunk) {
    return [&total, count = start_count(engine, chunk)] { total += count(); };
  });
  return total;
}

void read_bits(Engine& engine, const Job& job, const BitSink& sink) {
  for_each_chunk(engine, job, {}, [&](Range chunk) {
    return start_tiled(chunk, sink,
                       [&](BitSink tiled) { return engine.bits(chunk, std::move(tiled)); });
  });
}

void fold_primes(Engine& engine, const Job& job, const Fold& fold, const FoldSink& sink) {
  for_each_chunk(engine, job, {},
                 [&](Range chunk) { return start_fold(engine, chunk, fold, sink); });
}

void select_primes(Engine& engine, const Job& job, const Selector& selector,
                   const SelectionSink& sink) {
  for_each_chunk(engine, job, {}, [&](Range chunk) {
    return start_tiled(chunk, sink.pieces, [&](FoldSink tiled) {
      return engine.select(chunk, selector,
                           {std::move(tiled), std::cref(sink.numbers), sink.needs_ends});
    });
  });
}

}  // namespace warpsieve
