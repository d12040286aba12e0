#pragma once

#include <functional>
#include <string>

#include "math/folds/fold_result.hpp"
#include "math/folds/folds.hpp"

namespace warpsieve {

/// A result that is on its way. Calling it waits for the result; call it at most once.
template <class T>
using Pending = std::function<T()>;

/// Told of each finished piece of a job, in order.
using ProgressCallback = std::function<void(Range done)>;

/// What a job asks of an engine. A bare count is quicker, as it never puts the primes in order.
enum class Need { kCount, kBits };

/// A source of primes. The driver cuts a job into the chunks that the engine asks for, and keeps
/// kChunksInFlight of them started, so that a device always has its next piece of work.
///
/// An engine must count and give bits. All else works from those on the host, unless it overrides.
class Engine {
 public:
  static constexpr u32 kChunksInFlight = 2;

  explicit Engine(u32 threads) : threads_(threads) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// As `--engine` spells it.
  virtual std::string name() const = 0;

  /// The way of sieving that did most of the last job.
  virtual std::string kernel() const = 0;

  /// The host threads that it, and the work on its results, may use.
  u32 threads() const { return threads_; }

  /// The numbers that it can answer for.
  virtual Range coverage() const { return {0, kMaxU64}; }

  /// Throws RequestError if the range is not all among them.
  virtual void require_covered(Range /*range*/) const {}

  /// Shorter stretches than this are counted more quickly by a fold than one by one.
  virtual u64 least_efficient_count() const { return 10'000'000'000; }

  /// Whether it goes on sieving while a sink is busy.
  virtual bool works_ahead() const { return false; }

  /// Lets the calling thread use it.
  virtual void attach() {}

  /// Gets ready for chunks within `job`. Sieving primes are kept for later jobs.
  virtual void prepare(Range job, Need need) = 0;

  /// The start of `remaining` that the engine wants to take in one piece. It takes any start of
  /// that.
  virtual Range next_chunk(Range remaining) const = 0;

  /// Each of these starts on a chunk. The sinks are called, in order, when the result is awaited.
  /// A chunk's bits may come in several pieces, which meet at the edges of words.
  virtual Pending<u64> count(Range chunk) = 0;
  virtual Pending<void> bits(Range chunk, BitSink sink) = 0;
  virtual Pending<void> fold(Range chunk, const Fold& fold, FoldSink sink);
  virtual Pending<void> select(Range chunk, const Selector& selector, SelectionSink sink);

  /// Ends the self-checks that are under way, and throws WrongResult if one has failed.
  virtual void finish_checks() {}
  virtual u64 rechecked_chunks() const { return 0; }

  /// Whether count_constellations() serves this job. It is then quicker than a fold.
  virtual bool sieves_constellations(Range /*job*/) const { return false; }

  /// Counts the n in the chunk for which every n + offset is prime. The offsets ascend from 0, and
  /// reach no further than the job, which lies above the seed primes and needs only a count.
  virtual Pending<u64> count_constellations(Range chunk, std::span<const u32> offsets);

  /// Sets each answer to 1 if its number is prime, and to 0 if not.
  virtual void test(std::span<const u64> numbers, std::span<u8> answers);

  /// Replaces each entry that is among the sorted `primes` with -1. In `listed`, which starts as
  /// zeros, sets bit i if prime i is among the entries.
  virtual void match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed);

  /// Whether it has factor(). If not, the host factors with its primes.
  virtual bool factors() const { return false; }

  /// Gives a line for each number of a whole job, as GNU factor prints it, and tells `done` of each
  /// finished part. It prepares itself.
  virtual void factor(Range job, const TextSink& sink, const ProgressCallback& done);

 private:
  u32 threads_;
};

/// Such as "gpu (mod6)".
inline std::string describe(const Engine& engine) {
  return engine.name() + " (" + engine.kernel() + ")";
}

}  // namespace warpsieve
