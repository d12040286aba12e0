#include "matches/phases.hpp"

namespace warpsieve {
namespace {

PhaseSpec spec_of(const MatchJob& job) {
  PhaseSpec spec{
      .id = job.id, .indices = job.window.indices, .grain = kWordWidth, .output = job.output};
  spec.cost.cpu_seconds = [job](Range indices, const Engine& cpu) {
    return plan_matches(cpu, job.window.within(indices), job.usage).seconds();
  };
  return spec;
}

}  // namespace

files::ByteSink reading_pairs(const PairSink& sink, bool is_wide) {
  return [=, first = std::make_shared<std::optional<u128>>()](std::span<const u8> bytes) {
    if (!is_wide) {
      const std::span<const u64> numbers = files::values_in<u64>(bytes);
      for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) sink(numbers[i], numbers[i + 1]);
      return;
    }
    for (const u128 number : files::values_in<u128>(bytes)) {
      const std::optional<u128> held = std::exchange(*first, std::nullopt);
      held ? sink(*held, number) : void(*first = number);
    }
  };
}

PhaseSpec match_spec(const Scheduler& scheduler, const MatchJob& job) {
  const Coverage& coverage = scheduler.engine().coverage;
  // The table's own sieve checks a range of all primes, if any work is left in it.
  if (!coverage.table.empty() && !job.window.is_primes()) {
    if (const std::optional<WideRange> members = job.window.members()) coverage.require(*members);
  }
  return spec_of(job);
}

PhaseSpec sieve_spec(const SieveJob& job) {
  return spec_of(
      {job.id, Window::of({}, job.range), {.lists = job.need == Need::kBits}, job.output});
}

void for_each_leg(const Scheduler& scheduler, WideRange range, Widening widening,
                  const std::function<void(WideRange)>& run) {
  for (u128 start = range.start, width = widening.first_width;;) {
    const WideRange leg(start, (range.stop - start) / 2 < width ? range.stop : start + width - 1);
    scheduler.within_share(leg.width() / WideRange(start, range.stop).width(), [&] { run(leg); });
    if (leg.stop == range.stop) return;
    start = leg.stop + 1;
    width = width < kMaxU128 / widening.growth ? width * widening.growth : kMaxU128;
  }
}

}  // namespace warpsieve
