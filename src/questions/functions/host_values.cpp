// The CPU sieves a function, unless the range is so narrow that factoring each number is quicker.
#include <cmath>

#include "math/seed_primes.hpp"
#include "platform/clones.hpp"
#include "questions/factors/factorizer.hpp"
#include "questions/functions/values.hpp"
#include "sieve/functions/host_sieve.hpp"

namespace warpsieve::functions {
namespace {

// The values of a piece lie in the L1 cache, and any narrow ones add up within 31 bits.
constexpr u32 kPieceNumbers = 2048;

constexpr double kSecondsToFactor = 4e-6;

bool prefers_factoring(Range range, const Tuning& tuning) {
  const u32 root = square_root(range.stop);
  return root > kSeedLimit && range.width() * static_cast<double>(tuning.primes_per_factoring) <
                                  static_cast<double>(prime_count_bound(root));
}

template <class Value>
WARPSIEVE_VECTOR_CLONES i128 sum_of(const Value* values, u64 size) {
  if constexpr (sizeof(Value) == sizeof(u64)) {
    u64 low = 0;
    u64 high = 0;
    for (u64 i = 0; i < size; ++i) {
      low += static_cast<u32>(values[i]);
      high += values[i] >> 32;
    }
    return (i128{high} << 32) + low;
  } else {
    std::conditional_t<sizeof(Value) <= sizeof(i32), i32, i128> sum = 0;
    for (u64 i = 0; i < size; ++i) sum += values[i];
    return sum;
  }
}

template <class F>
WARPSIEVE_VECTOR_CLONES void read_piece(const typename F::Cell* cells, Range piece, void* values) {
  read_cells<F>(cells, piece.start, piece.stop - piece.start + 1,
                static_cast<typename F::Value*>(values));
}

// It works out a chunk in pieces, on any thread and in any order.
class HostValues : public Values {
 public:
  HostValues(const ValueJob& job, u32 threads)
      : bytes_(value_bytes(job.function, job.range.stop)), threads_(threads) {}

  void fill(Range chunk, void* values) final {
    visit(chunk, [&](Range piece, const Write& write, u32 /*thread*/) {
      write(static_cast<u8*>(values) + (piece.start - chunk.start) * bytes_);
    });
  }

  std::vector<i128> add_up(Range chunk, std::span<const u64> stops) final {
    // A thread keeps the share of its latest stop to itself, as the other threads may have one too.
    struct alignas(64) Latest {
      u64 index = 0;
      i128 sum = 0;
    };
    std::vector<Latest> latest(threads_);
    std::vector<i128> sums(stops.size());
    std::mutex mutex;
    with_values(chunk, [&](Range piece, const auto* values, u32 thread) {
      Latest& own = latest[thread];
      u64 index = std::ranges::lower_bound(stops, piece.start) - stops.begin();
      std::unique_lock lock(mutex, std::defer_lock);
      for_each_piece(
          piece,
          [&](Range rest) {
            return Range{rest.start, std::min(rest.stop, stops[index])};
          },
          [&](Range part) {
            if (index != own.index) {
              if (!lock) lock.lock();
              sums[std::exchange(own.index, index)] += std::exchange(own.sum, 0);
            }
            own.sum += sum_of(values + (part.start - piece.start), part.stop - part.start + 1);
            ++index;
          });
    });
    for (const Latest& own : latest) sums[own.index] += own.sum;
    return sums;
  }

  void count(Range chunk, Histogram& histogram) final {
    // Neighbours count in different copies, so that they need not wait for each other.
    constexpr u64 kCopies = 4;
    const u64 cells = kCopies * (bytes_ == 1 ? 65 : kMostDivisors + 2);
    std::vector<std::vector<u32>> counts(threads_);
    with_values(chunk, [&](Range piece, const auto* values, u32 thread) {
      counts[thread].resize(cells);
      u32* const own = counts[thread].data();
      for (u64 i = 0; i <= piece.stop - piece.start; ++i)
        ++own[static_cast<u64>(values[i] + 1) * kCopies + i % kCopies];
    });
    for (const std::vector<u32>& own : counts) {
      for (u64 cell = 0; cell < own.size(); ++cell) {
        if (own[cell] != 0) histogram.counts[static_cast<i64>(cell / kCopies) - 1] += own[cell];
      }
    }
  }

 protected:
  using Write = std::function<void(void* values)>;
  using Visit = std::function<void(Range piece, const Write& write, u32 thread)>;

  virtual void visit(Range chunk, const Visit& visit_piece) = 0;

  u32 bytes_;
  u32 threads_;

 private:
  void with_values(Range chunk, const auto& read) {
    with_value_type(bytes_, [&]<class Value>() {
      visit(chunk, [&](Range piece, const Write& write, u32 thread) {
        alignas(64) std::array<Value, kPieceNumbers> values;
        write(values.data());
        read(piece, values.data(), thread);
      });
    });
  }
};

template <class F>
class SievedValues final : public HostValues {
 public:
  SievedValues(const Engine& engine, const ValueJob& job)
      : HostValues(job, engine.threads), sieve_(engine, {job.range, 1, job.tuning}) {}

  u64 most_numbers() const override { return sieve_.most_rows(); }
  std::string plan() const override { return "sieve of prime powers"; }

 private:
  void visit(Range chunk, const Visit& visit_piece) override {
    const auto read = [&](const Segment& segment, const typename F::Cell* cells, u32 thread) {
      const auto cut = [](Range rest) { return rest.first(kPieceNumbers); };
      for_each_piece({segment.first_row, segment.first_row + (segment.size - 1)}, cut,
                     [&](Range piece) {
                       const auto write = [&](void* values) {
                         read_piece<F>(cells + (piece.start - segment.first_row), piece, values);
                       };
                       visit_piece(piece, std::cref(write), thread);
                     });
    };
    sieve_.run(chunk.start, static_cast<u32>(chunk.stop - chunk.start + 1), read);
  }

  HostSieve<F> sieve_;
};

// Marks a cell with all the prime powers of one number.
template <class F>
i128 value_by_factoring(u64 n) {
  thread_local std::vector<u64> primes;
  primes.clear();
  factors::append_prime_factors(n, primes);
  typename F::Cell cell = F::unmarked();
  const u32 root = std::max(square_root(n), kLeastRoot);
  for (u32 i = 0, power = 0; i < primes.size() && primes[i] <= root; ++i) {
    power = i != 0 && primes[i] == primes[i - 1] ? power + 1 : 1;
    if (F::kPowers.contains(power)) mark_hit<F>(cell, {static_cast<u32>(primes[i]), 0, power});
  }
  return F::value(cell, n, least_whole_sum(n));
}

// The values of a short range at a time, from an oracle or from factoring.
class EvaluatedValues final : public HostValues {
 public:
  using Evaluate = decltype(Engine::evaluate);

  EvaluatedValues(const Engine& engine, const ValueJob& job)
      : HostValues(job, engine.threads), function_(job.function), evaluate_(engine.evaluate) {
    if (evaluate_) return;
    share_ = 256;
    evaluate_ = with_function(function_, job.range.stop, []<class F>() -> Evaluate {
      return [](Function /*function*/, Range range, std::span<i128> values) {
        for (u64 i = 0; i < values.size(); ++i) values[i] = value_by_factoring<F>(range.start + i);
      };
    });
    plan_ = "factoring each number";
  }

  u64 most_numbers() const override { return 16 * share_ * threads_; }
  std::string plan() const override { return plan_; }

 private:
  void visit(Range chunk, const Visit& visit_piece) override {
    parallel_for_each((chunk.stop - chunk.start) / share_ + 1, threads_, [&](u64 task, u32 thread) {
      const Range own = Range{chunk.start + task * share_, chunk.stop}.first(share_);
      std::vector<i128> found(own.stop - own.start + 1);
      evaluate_(function_, own, found);
      for_each_piece(
          own, [](Range rest) { return rest.first(kPieceNumbers); },
          [&](Range piece) {
            const auto write = [&](void* values) {
              with_value_type(bytes_, [&]<class Value>() {
                std::copy_n(&found[piece.start - own.start], piece.stop - piece.start + 1,
                            static_cast<Value*>(values));
              });
            };
            visit_piece(piece, write, thread);
          });
    });
  }

  Function function_;
  Evaluate evaluate_;
  u64 share_ = 1 << 15;
  std::string plan_ = "trial division";
};

// How many times longer a number takes than it does for μ.
double relative_cost(Function function) {
  return with_function(function, 0,
                       []<class F>() { return std::pow(sizeof(typename F::Cell), 0.65); });
}

}  // namespace

std::unique_ptr<Values> start_values(const Engine& engine, const ValueJob& job) {
  if (engine.gpu) return start_on_gpu(*engine.gpu, job);
  if (engine.evaluate || prefers_factoring(job.range, job.tuning))
    return std::make_unique<EvaluatedValues>(engine, job);
  return with_function(job.function, job.range.stop, [&]<class F>() -> std::unique_ptr<Values> {
    return std::make_unique<SievedValues<F>>(engine, job);
  });
}

double cpu_seconds(Function function, Range range, u32 threads) {
  if (prefers_factoring(range, {})) return kSecondsToFactor * range.width() / threads;
  constexpr double kSecondsPerNumber = 0.6e-9;
  constexpr double kSecondsPerPrime = 8e-9;
  constexpr double kNumbersInChunk = 2e7;
  const auto primes = static_cast<double>(prime_count_bound(square_root(range.stop)));
  return (kSecondsPerNumber * relative_cost(function) * range.width() +
          kSecondsPerPrime * primes * (1 + range.width() / kNumbersInChunk)) /
         threads;
}

double gpu_seconds(Function function, Range range) {
  constexpr double kSpeedup = 200;  // over one thread
  return 2e-3 + cpu_seconds(function, range, 1) / kSpeedup;
}

}  // namespace warpsieve::functions
