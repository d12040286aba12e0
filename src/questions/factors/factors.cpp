#include "questions/factors/factors.hpp"

#include <algorithm>

#include "platform/threads.hpp"
#include "questions/factors/factorizer.hpp"
#include "questions/factors/rho.hpp"

namespace warpsieve {
namespace {

template <class Format>
Worker<NoResult> start(const Engine& engine, Range range) {
  return engine.gpu ? factors::start_on_gpu<Format>(*engine.gpu, range)
                    : factors::start_on_host<Format>(engine, range);
}

template <class Format>
void run(const Scheduler& scheduler, const char* id, Range range, const files::ByteSink& sink) {
  constexpr double kUsualBytesPerNumber = 50;  // in either format
  PhaseSpec spec{.id = id, .indices = range, .output = {sink, kUsualBytesPerNumber}};
  spec.cost.cpu_seconds = [](Range unit, const Engine& cpu) {
    return factoring_seconds(unit, cpu.threads);
  };
  scheduler.run(Phase<NoResult>{spec, start<Format>});
}

}  // namespace

void factor_range(const Scheduler& scheduler, Range range, const FactorSink& sink) {
  run<factors::NumberFormat>(scheduler, "factors as numbers", range,
                             [&](std::span<const u8> bytes) {
                               const std::span<const u64> items = files::values_in<u64>(bytes);
                               for (auto number = items.begin(); number != items.end();) {
                                 const auto end = std::find(number + 1, items.end(), 0);
                                 sink(*number, {number + 1, end});
                                 number = end + 1;
                               }
                             });
}

void factor_each(std::span<const u64> numbers, u32 threads, const FactorSink& sink) {
  constexpr std::size_t kNumbersPerTask = 64;
  std::vector<std::vector<u64>> tasks(divide_up(numbers.size(), kNumbersPerTask));
  const auto numbers_of = [&](std::size_t task) {
    const std::span<const u64> rest = numbers.subspan(task * kNumbersPerTask);
    return rest.first(std::min(rest.size(), kNumbersPerTask));
  };
  parallel_for(tasks.size(), threads, [&](u64 task) {
    for (const u64 number : numbers_of(task)) {
      factors::append_prime_factors(number, tasks[task]);
      tasks[task].push_back(0);
    }
  });
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    auto first = tasks[task].begin();
    for (const u64 number : numbers_of(task)) {
      const auto end = std::find(first, tasks[task].end(), 0);
      sink(number, {first, end});
      first = end + 1;
    }
  }
}

void write_factors(const Scheduler& scheduler, Range range, const files::ByteSink& sink) {
  run<factors::TextFormat>(scheduler, "factors", range, sink);
}

u64 least_factors_bytes(Range range) {
  // The factors of a number have at least as many digits as it has.
  return static_cast<u64>(std::min(range.width() * 2 * factors::decimal_length(range.start), 1e19));
}

double factoring_seconds(Range range, u32 threads) {
  // High numbers are slow to split in a narrow range, and pay for many primes in a wide one.
  const double nanoseconds = range.stop < u64{1} << 52 ? 200 : 5000;
  return 1e-9 * nanoseconds * range.width() / threads;
}

void require_room_to_factor(const Engine& engine, Range range) {
  start<factors::TextFormat>(engine, range);
}

}  // namespace warpsieve
