// Checkpoints name the stretches of a search by their offsets, so their widths must never change.
#include "questions/big/searches.hpp"

#include <cmath>

#include "schedule/phase.hpp"

namespace warpsieve::big {
namespace {

// A stretch keeps the offsets of its primes if no more than this many are sought.
constexpr u64 kMostKeptOffsets = 1000;

struct FoundPrimes {
  u64 count = 0;
  std::vector<u64> offsets;

  void serialize(auto& archive) { archive(count, offsets); }
};

// Finds no more than `most` primes. The sink may be empty.
FoundPrimes search_stretch(const Scheduler& scheduler, const Walk& walk, Range offsets, u64 most,
                           const Sink& sink) {
  PhaseSpec spec{.id = fmt::format("{} primes {}", most, walk.name()), .indices = offsets};
  if (sink) {
    const auto give = [&](std::span<const u8> bytes) {
      for (const u64 offset : files::values_in<u64>(bytes)) sink(walk.at(offset));
    };
    spec.output = {give, sizeof(u64) / walk.spacing()};
  }
  const auto start = [&](const Engine& engine, Range /*indices*/) {
    const auto run = [&](const WorkUnit& unit) {
      FoundPrimes found;
      const auto take = [&](std::span<const u64> more) {
        found.count += more.size();
        if (most <= kMostKeptOffsets)
          found.offsets.insert(found.offsets.end(), more.begin(), more.end());
        if (unit.output) unit.output(files::bytes_of(more));
      };
      find_primes(engine, walk, unit.indices, most, take, unit.progress);
      return found;
    };
    return Worker<FoundPrimes>{
        run, 32.0 * engine.threads,
        engine.cpu ? "a shallow sieve, and GMP's tests" : "GMP's tests of every odd number"};
  };
  const auto merge = [most](FoundPrimes& all, const FoundPrimes& more) {
    all.count = std::min(all.count + more.count, most);
    all.offsets.insert(all.offsets.end(), more.offsets.begin(), more.offsets.end());
    all.offsets.resize(std::min<u64>(all.offsets.size(), most));
  };
  return scheduler.run(Phase<FoundPrimes>{spec, start, merge});
}

// The next stretch for so many more primes. It should hold all of a few, or else half of them.
Range stretch_for(const Walk& walk, Range open, u64 left) {
  const u64 primes = left <= kMostKeptOffsets ? left + 1 : left / 2;
  return open.first(static_cast<u64>(std::min(static_cast<double>(primes) * walk.spacing(), 1e18)));
}

double share_for(u64 left) { return left <= kMostKeptOffsets ? 0.9 : 0.5; }

}  // namespace

bool may_pass_128_bits(u128 start, u64 primes) {
  constexpr double kSpacing = 89;
  const auto wanted = static_cast<double>(primes);
  return static_cast<double>(kMaxU128 - start) / kSpacing < wanted + 10 * std::sqrt(wanted) + 100;
}

u64 count_primes(const Scheduler& scheduler, const Walk& walk, Range offsets) {
  return search_stretch(scheduler, walk, offsets, kMaxU64, {}).count;
}

u64 list_primes(const Scheduler& scheduler, const Walk& walk, Range offsets,
                std::optional<u64> first, const Sink& sink) {
  if (!first) return search_stretch(scheduler, walk, offsets, kMaxU64, sink).count;
  u64 left = *first;
  for (std::optional<Range> open = offsets; open && left != 0;) {
    const Range stretch = stretch_for(walk, *open, left);
    scheduler.within_share(share_for(left), [&] {
      left -= search_stretch(scheduler, walk, stretch, left, sink).count;
    });
    open = open->after(stretch);
  }
  return *first - left;
}

Big find_nth(const Scheduler& scheduler, const Walk& walk, u64 n) {
  Walk rest = walk;
  for (u64 left = n, sought = n;;) {
    const Range stretch = stretch_for(walk, {1, kMaxU64}, sought);
    FoundPrimes found;
    scheduler.within_share(share_for(left),
                           [&] { found = search_stretch(scheduler, rest, stretch, sought, {}); });
    if (found.offsets.size() == left) return rest.at(found.offsets.back());
    if (found.count == sought && found.offsets.empty()) {
      sought /= 2;  // the stretch had twice its share of primes, and the search ended within it
      continue;
    }
    rest.origin = rest.at(found.count == sought ? found.offsets.back() : stretch.stop);
    sought = left -= found.count;
  }
}

}  // namespace warpsieve::big
