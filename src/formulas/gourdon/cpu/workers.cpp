// The CPU's workers for the easy leaves, the hard leaves and P2.
#include "formulas/gourdon/workers.hpp"

#include <deque>
#include <mutex>

#include "formulas/gourdon/cpu/counted_segment.hpp"
#include "formulas/gourdon/cpu/host_lists.hpp"
#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "math/seed_primes.hpp"
#include "platform/popcount_clones.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/cpu/segment.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::gourdon {
namespace {

// Sums the leaves of the places (low, high]. Each thread has its own, which a term makes for it.
using Task = std::function<LeafSum(u64 low, u64 high)>;

// Cuts a unit into tasks, which the threads take in order, and merges their sums in order.
template <class Leaves>
LeafSum sum_in_tasks(const TermWork& work, const Leaves& term, std::span<Task> tasks,
                     const WorkUnit& unit) {
  struct Started {
    u64 high;
    std::optional<LeafSum> sum;
  };
  const u64 start = unit.indices.start;
  const u64 end = unit.indices.stop + 1;
  std::mutex mutex;
  u64 next = start;
  std::atomic<u64> merged = start + 1;
  std::deque<Started> started;
  LeafSum total;

  repeat_in_parallel(tasks.size(), [&](u32 thread) {
    if (!tasks[thread]) tasks[thread] = term.make_task();
    if (thread == 0 && unit.progress) unit.progress({start, merged - 1});
    std::unique_lock lock(mutex);
    if (next == end) return false;
    // Tasks shrink towards the end, so that all threads finish together.
    const double fair = work.profile.weight(next, end) / (tasks.size() == 1 ? 1 : 3 * tasks.size());
    const double weight = std::clamp(fair, work.tuning.least_cpu_task, work.tuning.most_cpu_task);
    const u64 low = next;
    next = work.profile.reach(low, weight, std::min(end, term.furthest_end(low)));
    Started& own = started.emplace_back(Started{next});
    lock.unlock();
    LeafSum sum = tasks[thread](low, own.high);

    lock.lock();
    own.sum = std::move(sum);
    for (; !started.empty() && started.front().sum; started.pop_front()) {
      total.append(*started.front().sum);
      merged = started.front().high;
    }
    return true;
  });
  if (unit.progress) unit.progress(unit.indices);
  return total;
}

template <class Leaves>
Worker<LeafSum> task_worker(const TermWork& work, const Engine& engine) {
  // As many threads as have enough of this phase to do.
  const auto threads = static_cast<u32>(
      std::clamp<double>(work.profile.total() / work.tuning.least_cpu_task / 3, 1, engine.threads));
  const auto run = [work, term = std::make_shared<const Leaves>(work, engine, threads),
                    tasks = std::vector<Task>(threads)](const WorkUnit& unit) mutable {
    return sum_in_tasks(work, *term, tasks, unit);
  };
  return {run, 4 * work.tuning.most_cpu_task * threads};
}

// The CPU sieve for threads that work on their own. They share its sieving primes for one wheel.
class ClassSieve {
 public:
  // For numbers up to `limit`.
  ClassSieve(u32 modulus, u64 limit, const cpu::Settings& settings, u32 threads) {
    const u32 root = square_root(limit);
    // The presieve's full tables would be most of a small count's work.
    const cpu::TierLimits limits{std::clamp(root / 16, 7U, settings.path.presieve_limit), root};
    primes_ = sieve_small_primes(std::max(limits.presieve, limits.marked));
    wheel_ = cpu::make_wheel_primes(modulus, primes_, limits, threads);
  }

  const std::vector<u16>& residues() const { return wheel_.residues; }

  // Sieves the numbers of one class in (low, high], which are multiples of the modulus. A bit of
  // the result is clear if its number is a prime. The word after them can be read.
  std::span<const u64> sieve(cpu::Segment& segment, u32 residue, u64 low, u64 high) const {
    const u32 modulus = wheel_.modulus;
    segment.sieve({low + residue, 0, static_cast<u32>((high - low) / modulus)}, wheel_,
                  square_root(high));
    const std::span<u64> words = segment.words();

    // The sieving primes have crossed themselves off, and nothing has crossed off 1.
    if (low + residue == 1) words.front() |= 1;
    for (auto prime = std::ranges::upper_bound(primes_, low);
         prime != primes_.end() && *prime <= high; ++prime) {
      const u64 position = (*prime - low) / modulus;
      if (*prime % modulus == residue) words[position / 64] &= ~(u64{1} << position % 64);
    }
    return words;
  }

 private:
  std::vector<u32> primes_;
  cpu::WheelPrimes wheel_;
};

class EasyTerm {
 public:
  EasyTerm(const TermWork& work, const Engine& engine, u32 threads)
      : plan_(work.plan),
        tuning_(work.tuning),
        settings_(*engine.cpu),
        loops_(loops_for(settings_.path.instructions)),
        lists_(plan_, {}, threads),
        primes_(lists_.tables().primes),
        sieve_(2, plan_.easy_indices.stop + 1, settings_, threads),
        easy_primes_(std::max(primes_.rank(plan_.cube_root), kTinyPrimes)) {
    settings_.tuning.segment_bytes = kWidestInterval / 16;
    parallel_for(easy_primes_.size(), 4096, threads, [&](u64 i) {
      if (i >= kTinyPrimes) easy_primes_[i] = easy_leaves_of(i, plan_.parameters, primes_).prime;
    });
  }

  static u64 furthest_end(u64 /*low*/) { return kMaxU64; }

  Task make_task() const {
    const auto segment = std::make_shared<cpu::Segment>(settings_.path, settings_.tuning);
    return [this, segment](u64 low, u64 high) { return sum(low, high, *segment); };
  }

 private:
  LeafSum sum(u64 low, u64 high, cpu::Segment& segment) const {
    const Parameters& parameters = plan_.parameters;
    LeafSum total{0, {0}, {0}};
    const u32 end = primes_.rank(std::min(high, parameters.y));
    for (u32 i = std::max(primes_.rank(std::min(low, parameters.y)), kTinyPrimes); i < end; ++i)
      total.sum += constant_of(i, parameters, primes_, easy_primes_.size());

    for (Interval interval(parameters.x, low, low); interval.high < high;) {
      interval =
          interval.next(parameters.x, std::min(high, interval.high + tuning_.cpu_easy_width));
      const Range wanted = plan_.easy_primes_within(interval);
      const SegmentSum own =
          loops_.sum_easy_leaves({interval,
                                  sieve_.sieve(segment, 1, interval.low, interval.high),
                                  {easy_primes_.begin() + primes_.rank(wanted.start),
                                   easy_primes_.begin() + primes_.rank(wanted.stop)},
                                  primes_,
                                  parameters.y,
                                  tuning_.most_narrow_divisor});
      total.sum += own.sum + u128{own.weight} * total.counts[0];
      total.counts[0] += own.count;
      total.weights[0] += static_cast<i64>(own.weight);
    }
    return total;
  }

  const Plan& plan_;
  const Tuning& tuning_;
  cpu::Settings settings_;
  LeafLoops loops_;
  HostLists lists_;
  NumberList primes_;
  ClassSieve sieve_;
  std::vector<EasyPrime> easy_primes_;
};

// More lists would save a few percent of the time, and take a third more memory.
constexpr u32 kUsualLists = 2;

WARPSIEVE_POPCOUNT_CLONES i128 sum_ordinary(const Parameters& parameters, const Tables& tables,
                                            const CoprimeTable& coprimes, u64 low, u64 high) {
  constexpr u64 kPiece = 1U << 31;
  i128 sum = 0;
  for (; low < std::min(high, parameters.z); low += kPiece)
    sum +=
        sum_ordinary_leaves(parameters, tables, coprimes, low, std::min(high, low + kPiece), 0, 1);
  return sum;
}

ListFloors floors_within_cap(const TermWork& work, const Engine& engine) {
  const auto bytes = [&](u32 lists) {
    return cpu_bytes(work.plan.parameters, lists, engine.threads);
  };
  require_within_cap(bytes(1), engine.memory_cap);
  const u32 fitting = bytes(kUsualLists) <= engine.memory_cap.value_or(kMaxU64) ? kUsualLists : 1;
  return choose_floors(work.plan, work.tuning.composite_lists.value_or(fitting));
}

class HardTerm {
 public:
  HardTerm(const TermWork& work, const Engine& engine, u32 threads)
      : loops_(loops_for(engine.cpu->path.instructions)),
        floors_(floors_within_cap(work, engine)),
        lists_(work.plan, floors_, threads),
        primes_(work.plan.hard_primes(floors_)),
        patterns_(loops_.pattern_limit),
        input_{work.plan,
               lists_.tables(),
               primes_,
               patterns_,
               std::min(work.tuning.hard_width, kCpuSegmentBytes * kByteWidth),
               work.tuning.most_narrow_divisor} {}

  static u64 furthest_end(u64 /*low*/) { return kMaxU64; }
  Task make_task() const { return std::bind_front(&HardTerm::sum, this); }

 private:
  LeafSum sum(u64 low, u64 high) const {
    LeafSum total = loops_.sum_hard_leaves(input_, low, high);
    total.sum +=
        sum_ordinary(input_.plan.parameters, input_.lists, {coprime_ranks_.data()}, low, high);
    return total;
  }

  LeafLoops loops_;
  ListFloors floors_;
  HostLists lists_;
  std::vector<HardPrime> primes_;
  PrimePatterns patterns_;
  std::vector<RankWord> coprime_ranks_ = make_coprime_ranks();
  HardInput input_;
};

// A task of P2 is short enough that its primes p lie within this many numbers.
constexpr u64 kMostPrimeWidth = u64{4'000} * kWordWidth;

struct ClassSum {
  u64 sum = 0;
  u64 count = 0;
};

// `places` are offsets from the segment's start, and never rise.
WARPSIEVE_POPCOUNT_CLONES ClassSum count_class(std::span<const u64> crossed_off, u32 residue,
                                               std::span<const u32> places) {
  constexpr u64 kRankedWords = 512;
  std::array<u32, kRankedWords + 1> before;
  ClassSum total;
  auto place = places.rbegin();
  for (u64 first = 0; first < crossed_off.size(); first += kRankedWords) {
    const u64 size = std::min(kRankedWords, crossed_off.size() - first);
    const u64* const words = &crossed_off[first];
    for (u64 word = 0; word < size; ++word) {
      before[word] = total.count;
      total.count += count_ones(~words[word]);
    }
    before[size] = total.count;
    for (; place != places.rend(); ++place) {
      const u64 positions = (*place + kByteWidth - residue) / kByteWidth - 64 * first;
      if (positions > 64 * size) break;
      total.sum += before[positions / 64] +
                   count_ones(~words[positions / 64] & ((u64{1} << positions % 64) - 1));
    }
  }
  return total;
}

// A task lists its places x/p, and then sieves the eight classes of a wheel of 30 in turn. Only the
// sum of the counts is wanted, so the classes are never put in order.
class P2Term {
 public:
  P2Term(const TermWork& work, const Engine& engine, u32 threads)
      : plan_(work.plan),
        settings_(*engine.cpu),
        widest_(u64{settings_.tuning.segment_bytes} / 8 * 8 * kWordWidth),
        prime_width_(std::min(kMostPrimeWidth, work.tuning.p2_window)),
        prime_sieve_(2, plan_.root + 1, settings_, threads),
        place_sieve_(kByteWidth, plan_.p2_indices.stop + 1, settings_, threads) {
    settings_.tuning.segment_bytes =
        std::max<u32>(settings_.tuning.segment_bytes, kMostPrimeWidth / 15);
  }

  u64 furthest_end(u64 low) const {
    return std::min(plan_.p2_reach(low, prime_width_), low + widest_);
  }

  Task make_task() const {
    return [this, segment = std::make_shared<cpu::Segment>(settings_.path, settings_.tuning),
            places = std::vector<u32>()](u64 low, u64 high) mutable {
      return sum(low, high, *segment, places);
    };
  }

 private:
  LeafSum sum(u64 low, u64 high, cpu::Segment& segment, std::vector<u32>& places) const {
    places.clear();
    if (const std::optional<Range> primes =
            plan_.p2_primes_within({plan_.parameters.x, low, high})) {
      prime_sieve_.sieve(segment, 1, round_down(primes->start - 1, 2U), round_up(primes->stop, 2U));
      segment.for_each_survivor([&](u64 p) {
        if (primes->contains(p))
          places.push_back(static_cast<u32>(divide(plan_.parameters.x, p) - low));
      });
    }
    LeafSum total{0, {0}, {static_cast<i64>(places.size())}};
    for (const u32 residue : place_sieve_.residues()) {
      const ClassSum own =
          count_class(place_sieve_.sieve(segment, residue, low, high), residue, places);
      total.sum += own.sum;
      total.counts[0] += own.count;
    }
    return total;
  }

  const Plan& plan_;
  cpu::Settings settings_;
  u64 widest_;
  u64 prime_width_;
  ClassSieve prime_sieve_;
  ClassSieve place_sieve_;
};

}  // namespace

Worker<LeafSum> start_on_cpu(const TermWork& work, const Engine& engine) {
  if (work.term == Term::kEasy) return task_worker<EasyTerm>(work, engine);
  if (work.term == Term::kHard) return task_worker<HardTerm>(work, engine);
  return task_worker<P2Term>(work, engine);
}

u64 cpu_bytes(const Parameters& parameters, u32 composite_lists, u32 threads) {
  const u64 root = integer_root(parameters.x, 2);
  const u64 sieving_primes = prime_count_bound(square_root(root));
  // A thread has segments, and counts for each stage of the tasks that wait to be merged.
  const u64 hard = list_bytes(parameters, composite_lists) +
                   threads * (64 * kKiB + 64 * sieving_primes) + 64 * sieving_primes + 256 * kKiB;
  const u64 easy = list_bytes(parameters, 0) +
                   prime_count_bound(integer_root(parameters.x, 3)) * sizeof(EasyPrime) +
                   threads * (256 * kKiB) + 20 * sieving_primes + kMiB;
  const u64 p2 =
      threads * std::min(5 * kMiB / 4, 256 * kKiB + root / 16) +
      40 * prime_count_bound(square_root(static_cast<u64>(parameters.x / parameters.y))) + kMiB;
  return std::max({hard, easy, p2});
}

}  // namespace warpsieve::gourdon
