#pragma once

#include <memory>
#include <utility>

#include "formulas/mertens/plan.hpp"
#include "sieve/functions/marks.hpp"

namespace warpsieve::mertens {

/// A chunk's memory for each of its words.
inline constexpr u64 kBytesPerWord = sizeof(Word) + sizeof(i32) + 1;

inline constexpr u64 kBytesPerQuotient = sizeof(Quotient) + sizeof(Multiplier);

/// A processor is given at most so many tasks at once. A GPU works on them while the next are cut.
inline constexpr u64 kMostTasks = 4096;

/// What the CPU or a GPU does for the formula. It holds one chunk at a time.
class Processor {
 public:
  Processor() = default;
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  virtual ~Processor() = default;

  /// The most words of a chunk, and the most places of a table.
  virtual u64 most_words() const = 0;
  virtual u32 table_places() const = 0;

  /// The quotients of the multipliers that it was started with, where its items can read them.
  virtual const Quotient* quotients() const = 0;

  /// Returns the chunk, and the sum of m up to the end of its last word.
  virtual std::pair<Chunk, i64> sieve(Range places) = 0;

  virtual void add(const Items& items, u64 count) = 0;
  virtual void add(const Chunk& chunk, std::span<const TableTask> tasks) = 0;

  /// Returns what has been added since the last call.
  virtual Terms take() = 0;
};

/// What a processor is started with.
struct Setup {
  Range places;
  Dividend dividend;
  std::span<const Multiplier> multipliers;
  u64 wanted_words;
  const Tuning& tuning;
  Widths widths;
  /// A GPU adds each list of items in so many launches, as a chunk may be too long for one.
  u32 launches = 1;

  u64 list_bytes() const { return multipliers.size() * kBytesPerQuotient; }
  functions::SieveJob sieve_job() const {
    return {{places.start, round_up(places.stop + 1, kWordPlaces) - 1}, 30, tuning.sieve};
  }
};

/// What either processor needs at least beside the quotients, to sieve up to a place.
u64 least_working_bytes(u64 last_place);

/// These throw MachineError if the engine lacks the memory.
std::unique_ptr<Processor> start_on_cpu(const Engine& engine, const Setup& setup);
std::unique_ptr<Processor> start_on_gpu(gpu::Context& context, const Setup& setup);

/// The most memory that a job may take there.
u64 room_on_gpu(const gpu::Context& context);

/// Replaces the sum of m in each group by the sum before it, and returns that of all.
inline i64 scan_groups(std::span<i64> groups) {
  i64 sum = 0;
  for (i64& group : groups) group = std::exchange(sum, sum + group);
  return sum;
}

}  // namespace warpsieve::mertens
