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

}  // namespace

void for_each_chunk(PreparedSieve& sieve, const Stretch& stretch, Need need, const Limit& limit,
                    const std::function<Pending<void>(Range chunk)>& start) {
  struct Started {
    Range chunk;
    Pending<void> finish;
  };
  std::deque<Started> in_flight;
  std::optional<Range> remaining = stretch.range;
  while (remaining || !in_flight.empty()) {
    if (remaining && in_flight.size() < PreparedSieve::kChunksInFlight) {
      const Range allowed = within(limit)(*remaining);
      Range chunk = sieve.next_chunk(allowed);
      if (need == Need::kBits) chunk = cut_at_word(chunk, *remaining).overlap(allowed).value();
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

double usual_chunk_width(const PreparedSieve& sieve, Range range) {
  const Range chunk = sieve.next_chunk({std::max(range.start, range.stop / 2), range.stop});
  return std::max<double>(chunk.width(), kWordWidth);
}

void count_primes(PreparedSieve& sieve, const Stretch& stretch, const Limit& limit,
                  const CountSink& sink) {
  for_each_chunk(sieve, stretch, Need::kCount, limit, [&](Range chunk) {
    return [&sink, chunk, pending = sieve.count(chunk)] {
      const u64 count = pending();
      require_some_primes(chunk, count);
      sink(chunk, count);
    };
  });
}

u64 count_primes(PreparedSieve& sieve, const Stretch& stretch) {
  u64 total = 0;
  count_primes(sieve, stretch, {}, [&](Range /*piece*/, u64 count) { total += count; });
  return total;
}

void read_bits(PreparedSieve& sieve, const Stretch& stretch, const BitSink& sink) {
  for_each_chunk(sieve, stretch, Need::kBits, {}, [&](Range chunk) {
    const auto tiling = std::make_shared<Tiling>(chunk);
    const auto take = [tiling, &sink](const PrimeBits& piece) {
      tiling->add(piece.range);
      sink(piece);
    };
    return [tiling, finish = sieve.bits(chunk, take)] {
      finish();
      tiling->require_whole();
    };
  });
}

u64 count_primes(const Engine& engine, Range range, const ProgressCallback& progress) {
  return count_primes(*engine.source->prepare(range, Need::kCount), {range, progress});
}

void read_bits(const Engine& engine, const Stretch& stretch, const BitSink& sink) {
  read_bits(*engine.source->prepare(stretch.range, Need::kBits), stretch, sink);
}

std::optional<PrimeBits> WordReader::next(u64 most) {
  if (!untaken_ && !unread_) return std::nullopt;
  if (!untaken_) read_chunk();
  const Range part = first_words(*untaken_, most);
  untaken_ = untaken_->after(part);
  return held_.within(part);
}

void WordReader::read_chunk() {
  const Range chunk = cut_at_word(sieve_.next_chunk(*unread_), *unread_);
  words_.clear();
  words_.reserve(words_covering(chunk));
  sieve_.bits(chunk, [&](const PrimeBits& bits) {
    words_.insert(words_.end(), bits.words, bits.words + bits.size());
  })();
  held_ = {chunk, words_.data()};
  untaken_ = chunk;
  unread_ = unread_->after(chunk);
}

}  // namespace warpsieve
