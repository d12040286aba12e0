#include "driver/driver.hpp"

#include <deque>
#include <optional>

namespace warpsieve {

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

u64 count_primes(Engine& engine, Range range, const ProgressCallback& progress) {
  u64 total = 0;
  for_each_chunk(engine, {range, progress}, {Need::kCount}, [&](Range chunk) {
    return [&total, count = engine.count(chunk)] { total += count(); };
  });
  return total;
}

void read_bits(Engine& engine, const Job& job, const BitSink& sink) {
  for_each_chunk(engine, job, {}, [&](Range chunk) { return engine.bits(chunk, std::cref(sink)); });
}

void fold_primes(Engine& engine, const Job& job, const Fold& fold, const TallySink& sink) {
  for_each_chunk(engine, job, {},
                 [&](Range chunk) { return engine.fold(chunk, fold, std::cref(sink)); });
}

void pick_primes(Engine& engine, const Job& job, const Pick& pick, const PickSink& sink) {
  for_each_chunk(engine, job, {}, [&](Range chunk) { return engine.pick(chunk, pick, sink); });
}

}  // namespace warpsieve
