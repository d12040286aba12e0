// The host sieves the seed primes block by block, in the cache. Larger ones are marked in a whole
// segment beforehand, unless it is so narrow that splitting what is left of each number is quicker.
#include "questions/factors/factors.hpp"

#include <algorithm>
#include <atomic>

#include "math/seed_primes.hpp"
#include "platform/ordered_output.hpp"
#include "platform/threads.hpp"
#include "questions/factors/factorizer.hpp"
#include "questions/row_formats.hpp"
#include "sieve/cpu/planner.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve {
namespace {

using namespace factors;

constexpr u32 kBlockSize = 4096;
constexpr u32 kLeastSegmentSize = 1U << 18;
constexpr u32 kMostSegmentSize = 1U << 23;

// Splitting one number takes about as long as finding and marking this many large primes.
constexpr u64 kPrimesPerSplit = 1500;

// Four primes above 2^16 would pass 2^64.
struct LargeFactors {
  u32 count = 0;
  std::array<u32, 3> primes{};
};

struct SeedFactors {
  u32 count = 0;
  std::array<u32, kMostSievedFactors> primes;
};

template <class Drop>
void for_each_multiple(Range range, u32 prime, Drop drop) {
  const u64 first = distance_to_multiple(range.start, prime);
  for (u64 index = first; index <= range.stop - range.start; index += prime) drop(index);
}

// `large` is null if the large primes were not sieved.
template <class Format>
u8* write_block(Range block, LargeFactors* large, u8* room) {
  thread_local std::vector<SeedFactors> columns(kBlockSize);
  SeedFactors* const seeds = columns.data();
  const u64 size = block.stop - block.start + 1;
  for (u64 index = 0; index < size; ++index) seeds[index].count = 0;
  const u64 root = std::max(square_root(block.stop), kLeastSievedPrime);
  for (const u32 prime : seed_primes({kLeastSievedPrime, root})) {
    for_each_multiple(block, prime,
                      [&](u64 index) { seeds[index].primes[seeds[index].count++] = prime; });
  }

  using Writer = ItemWriter<typename Format::Item>;
  Writer writer{reinterpret_cast<typename Format::Item*>(room)};
  for (u64 index = 0; index < size; ++index) {
    Factorization<Format, Writer> number(block.start + index, writer);
    for (u32 i = 0; i < seeds[index].count; ++i) number.divide_out(seeds[index].primes[i]);
    if (large != nullptr) {
      const std::span primes(large[index].primes.data(), large[index].count);
      std::ranges::sort(primes);
      for (const u32 prime : primes) number.divide_out(prime);
    } else {
      while (number.rest() > u64{kSeedLimit} * kSeedLimit)
        number.divide_out(least_prime_factor(number.rest()));
    }
    number.finish();
  }
  return reinterpret_cast<u8*>(writer.end);
}

// How the memory cap is spent.
struct Budget {
  u32 threads;
  u64 most_sieved;  // the longest segment that large primes may be marked in; perhaps 0
};

Budget plan_budget(const Engine& engine, Range range, u64 block_bytes) {
  if (!engine.memory_cap) return {engine.threads, kMostSegmentSize};
  const u64 thread_bytes = block_bytes + kBlockSize * sizeof(SeedFactors);
  require_within_cap(thread_bytes, engine.memory_cap);
  const auto threads =
      static_cast<u32>(std::clamp<u64>(*engine.memory_cap / 2 / thread_bytes, 1, engine.threads));

  // Beside the sieve of the large primes, each thread holds a piece of them as numbers.
  const cpu::JobPlan plan =
      cpu::plan_job({0, square_root(range.stop)}, Need::kBits, engine.threads, std::nullopt,
                    cpu::tuning_for_this_machine(engine.memory_cap));
  const u64 taken = threads * thread_bytes + plan.memory_bytes + engine.threads * kMiB;
  const u64 left = *engine.memory_cap - std::min(*engine.memory_cap, taken);
  return {threads, std::min<u64>(left / sizeof(LargeFactors), kMostSegmentSize)};
}

template <class Format>
class HostFactorizer {
 public:
  HostFactorizer(const Engine& engine, Range range)
      : engine_(engine),
        budget_(plan_budget(engine, range, kBlockBytes)),
        blocks_(budget_.threads, kBlockBytes) {}

  // The first segment is short, so that the first lines come at once. Later ones are long enough to
  // repay making their large primes.
  u64 segment_size() const {
    if (reached_ == 0) return kBlockSize;
    const u64 wanted = std::clamp<u64>(prime_count_bound(square_root(reached_)), kLeastSegmentSize,
                                       kMostSegmentSize);
    return budget_.most_sieved >= kBlockSize ? std::min(wanted, budget_.most_sieved)
                                             : kLeastSegmentSize;
  }

  void write(Range segment, const files::ByteSink& output) {
    const u64 width = segment.stop - segment.start + 1;
    const u32 root = square_root(segment.stop);
    const bool sieves_large = root > kSeedLimit && width <= budget_.most_sieved &&
                              prime_count_bound(root) < width * kPrimesPerSplit;
    if (sieves_large) drop_large_primes(segment);

    const u64 blocks = divide_up(width, kBlockSize);
    const u64 between_beats = u64{32} * budget_.threads;
    for (u64 done = 0; done < blocks; done += between_beats, Heartbeat::beat_if_due()) {
      const auto make = [&](u64 block, u8* room) {
        const u64 first = (done + block) * kBlockSize;
        return write_block<Format>(Range{segment.start + first, segment.stop}.first(kBlockSize),
                                   sieves_large ? &large_[first] : nullptr, room);
      };
      blocks_.write(std::min(between_beats, blocks - done), make, output);
    }
    reached_ = segment.stop;
  }

 private:
  static constexpr u64 kBlockBytes =
      u64{kBlockSize} * Format::kLongest * sizeof(typename Format::Item);

  void drop_large_primes(Range segment) {
    const u64 width = segment.stop - segment.start + 1;
    if (large_.capacity() < width) std::vector<LargeFactors>().swap(large_);  // freed first
    large_.assign(width, {});
    const auto drop_all = [&](std::span<const u64> primes) {
      parallel_for(primes.size(), 256, engine_.threads, [&](u64 i) {
        const auto prime = static_cast<u32>(primes[i]);
        for_each_multiple(segment, prime, [&](u64 index) {
          LargeFactors& column = large_[index];
          column.primes[std::atomic_ref(column.count).fetch_add(1, std::memory_order_relaxed)] =
              prime;
        });
      });
    };
    list_sieving_primes(engine_, {kSeedLimit + 1, square_root(segment.stop)}, drop_all);
  }

  const Engine& engine_;
  Budget budget_;
  OrderedOutput blocks_;
  std::vector<LargeFactors> large_;
  u64 reached_ = 0;
};

template <class Format>
Worker<NoResult> start_factoring(const Engine& engine, Range range) {
  if (engine.gpu) return factors::start_on_gpu<Format>(*engine.gpu, range);
  return segment_worker(std::make_shared<HostFactorizer<Format>>(engine, range));
}

template <class Format>
void run_factoring(const Scheduler& scheduler, const char* id, Range range,
                   const files::ByteSink& sink) {
  constexpr double kUsualBytesPerNumber = 50;  // in either format
  PhaseSpec spec{.id = id, .indices = range, .output = {sink, kUsualBytesPerNumber}};
  spec.cost.cpu_seconds = [](Range unit, const Engine& cpu) {
    return factoring_seconds(unit, cpu.threads);
  };
  scheduler.run(Phase<NoResult>{spec, start_factoring<Format>});
}

// The items are in the NumberFormat.
void read_factors(std::span<const u64> items, const FactorSink& sink) {
  for (auto number = items.begin(); number != items.end();) {
    const auto end = std::find(number + 1, items.end(), 0);
    sink(*number, {number + 1, end});
    number = end + 1;
  }
}

}  // namespace

void factor_range(const Scheduler& scheduler, Range range, const FactorSink& sink) {
  const auto read = [&](std::span<const u8> bytes) {
    read_factors(files::values_in<u64>(bytes), sink);
  };
  run_factoring<NumberFormat>(scheduler, "factors as numbers", range, read);
}

void factor_each(std::span<const u64> numbers, u32 threads, const FactorSink& sink) {
  constexpr u64 kNumbersPerTask = 64;
  std::vector<std::vector<u64>> tasks(divide_up(numbers.size(), kNumbersPerTask));
  parallel_for(numbers.size(), kNumbersPerTask, threads, [&](u64 i) {
    std::vector<u64>& items = tasks[i / kNumbersPerTask];
    items.push_back(numbers[i]);
    append_prime_factors(numbers[i], items);
    items.push_back(0);
  });
  for (const std::vector<u64>& items : tasks) read_factors(items, sink);
}

void write_factors(const Scheduler& scheduler, Range range, const files::ByteSink& sink,
                   FactorStyle style) {
  if (!style.has_exponents && !style.is_csv)
    return run_factoring<TextFormat>(scheduler, "factors", range, sink);
  scheduler.name_job(std::string("factors") + (style.has_exponents ? " --exponents" : "") +
                         (style.is_csv ? " --format csv" : ""),
                     range);
  write_heading(scheduler, style.heading(), sink);
  run_factoring<TextFormat>(scheduler, "factors", range, [&](std::span<const u8> lines) {
    sink(files::bytes_of(style.applied_to(files::text_in(lines))));
  });
}

u64 least_factors_bytes(Range range) {
  // The factors of a number have at least as many digits as it has.
  return static_cast<u64>(std::min(range.width() * 2 * decimal_length(range.start), 1e19));
}

double factoring_seconds(Range range, u32 threads) {
  // High numbers are slow to split in a narrow range, and pay for many primes in a wide one.
  const double nanoseconds = range.stop < u64{1} << 52 ? 200 : 5000;
  return 1e-9 * nanoseconds * range.width() / threads;
}

void require_room_to_factor(const Engine& engine, Range range) {
  start_factoring<TextFormat>(engine, range);
}

}  // namespace warpsieve
