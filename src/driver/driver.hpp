// The one loop that takes a job through an engine.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "engines/engine.hpp"

namespace warpsieve {

/// Told of each finished piece of a job, in order.
using ProgressCallback = std::function<void(Range done)>;

/// Runs `start(chunk)`, which gives a Pending result, on every chunk of the job, and hands the
/// results in order to `merge(chunk, result)`.
template <class Start, class Merge>
void for_each_chunk(Engine& engine, Range job, Start start, Merge merge) {
  struct Started {
    Range chunk;
    std::invoke_result_t<Start, Range> result;
  };
  engine.prepare(job);
  std::deque<Started> in_flight;
  std::optional<Range> remaining = job;
  while (remaining || !in_flight.empty()) {
    if (remaining && in_flight.size() < Engine::kChunksInFlight) {
      const Range chunk = engine.next_chunk(*remaining);
      in_flight.push_back({chunk, start(chunk)});
      remaining = remaining->after(chunk);
    } else {
      merge(in_flight.front().chunk, in_flight.front().result());
      in_flight.pop_front();
    }
  }
}

inline u64 count_primes(Engine& engine, Range job, const ProgressCallback& progress = {}) {
  u64 total = 0;
  for_each_chunk(
      engine, job, [&](Range chunk) { return engine.count(chunk); },
      [&](Range chunk, u64 count) {
        total += count;
        if (progress) progress(chunk);
      });
  return total;
}

}  // namespace warpsieve
