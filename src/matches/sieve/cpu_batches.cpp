// The pattern sieve on the CPU. Threads take the segments of a batch in turn.
#include <atomic>
#include <mutex>

#include "matches/sieve/spread_sort.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/cpu/lucas_tests.hpp"
#include "sieve/cpu/passers.hpp"
#include "sieve/cpu/segment.hpp"
#include "sieve/cpu/strong_tests.hpp"

namespace warpsieve::patterns {
namespace {

// The tables of the primes up to here fit an L2 cache beside a segment.
constexpr u32 kMostTableLimit = 1500;
constexpr u32 kLongestPeriod = 24'000;
constexpr u64 kMostTableBytes = 768 * kKiB;

// Survivors are tested and passed on in groups of this many.
constexpr u64 kGroupSize = 1024;

template <class Word, std::size_t Size>
void keep_passers_of_all(u32 (*test)(const std::array<Word, Size>&), const Members& members,
                         std::vector<u64>& indices) {
  for (const Member member : members) {
    indices.resize(
        cpu::keep_passers(test, std::span(indices), [&](u64 index) { return member.at(index); }));
  }
}

// A final test costs several strong tests, so none starts before all members have passed theirs.
template <class Ring>
void keep_matches(const Members& members, std::vector<u64>& indices) {
  using Word = typename Ring::Word;
  keep_passers_of_all<Word, cpu::kStrongGroupSize<Word>>(cpu::strong_passers, members, indices);
  if constexpr (std::is_same_v<Word, u64>) {
    keep_passers_of_all(cpu::lucas_passers, members, indices);
  } else {
    for (const Member member : members)
      std::erase_if(indices, [&](u64 index) { return !passes_final_test<Ring>(member.at(index)); });
  }
}

// The primes above the tables' limit.
class RootTable {
 public:
  RootTable(const SieveTables& tables, const Plan& plan, u32 threads)
      : members_(static_cast<u32>(tables.members.size())) {
    const u128 common = tables.members.common_stride();
    std::vector<u32> values = sieve_small_primes(plan.depth);
    std::erase_if(values, [&](u32 prime) {
      return prime <= plan.table_limit || (prime <= common && common % prime == 0);
    });

    primes_.resize(values.size());
    phases_.resize(values.size() * members_);
    parallel_for(values.size(), 10'000, threads, [&](u64 i) {
      primes_[i] = SievingPrime(values[i], tables.wheel.modulus % values[i]);
      write_phases(primes_[i], tables.members, &phases_[i * members_]);
    });
  }

  RootSpan up_to(u64 limit) const {
    return {{primes_.begin(), std::ranges::upper_bound(primes_, limit, {}, &SievingPrime::value)},
            phases_.data(),
            members_};
  }

 private:
  u32 members_;
  std::vector<SievingPrime> primes_;
  std::vector<u32> phases_;  // of each prime, for each member
};

class CpuBatches final : public Batches {
 public:
  CpuBatches(const Engine& engine, const SieveTables& tables, const Plan& plan)
      : tables_(tables), roots_(tables, plan, engine.threads) {
    const cpu::Settings& settings = *engine.cpu;
    const bool is_worth_sharing = 1e9 * plan.seconds * plan.workers > settings.tuning.thread_cost;
    while (segments_.size() < (is_worth_sharing ? plan.workers : 1))
      segments_.emplace_back(settings.path, settings.tuning);
    for (const SmallRoots& roots : tables.small_roots)
      small_tables_.emplace_back(roots.period, roots.multiples, tables.wheel.modulus);
  }

  void start_chunk(const Goal& goal) override {
    goal_ = goal;
    kept_.clear();
    reduction_.reset();
    if (goal.reducer != nullptr) reduction_.emplace(*goal.reducer, goal.piece, segments_.size());
  }

  u64 sieve(const Batch& batch) override {
    const RootSpan roots = roots_.up_to(batch.depth);
    std::atomic<u64> total = 0;
    std::mutex appending;
    const u64 count = batch.segments.stop - batch.segments.start + 1;
    parallel_for_each(count, segments_.size(), [&](u64 task, u32 thread) {
      cpu::Segment& segment = segments_[thread];
      const auto [first, size] =
          batch.grid.segment(batch.segments.start + task, tables_.wheel.residues.data());
      segment.sieve({first, 0, size}, batch.grid.modulus, small_tables_, roots);
      if (!batch.needs_tests && !goal_.keeps && !reduction_) {
        total += segment.count_survivors();
        return;
      }

      std::vector<u64> group;
      const auto pass_on = [&] {
        Heartbeat::beat_if_due();
        if (batch.needs_tests) {
          (batch.greatest_member <= kMaxU64 ? keep_matches<Montgomery>
                                            : keep_matches<Montgomery128>)(tables_.members, group);
        }
        total += group.size();
        if (reduction_) {
          goal_.numbering.apply(group);
          reduction_->share_of(thread).add(group);
        } else if (goal_.keeps) {
          const std::lock_guard lock(appending);
          kept_.insert(kept_.end(), group.begin(), group.end());
        }
        group.clear();
      };
      segment.for_each_survivor([&](u64 index) {
        group.push_back(index);
        if (group.size() == kGroupSize) pass_on();
      });
      pass_on();
    });
    return total;
  }

  void merge_into(files::Bytes& cells) override { reduction_->merge_into(cells); }

  void pass_on(Range chunk, const ListSink& sink) override {
    sort_spread(chunk, kept_, scratch_, segments_.size());
    goal_.numbering.apply(kept_);
    sink.on_host(kept_);
  }

 private:
  const SieveTables& tables_;
  RootTable roots_;
  std::vector<cpu::PatternTable> small_tables_;
  std::vector<cpu::Segment> segments_;  // one for each thread

  Goal goal_;
  std::optional<HostReduction> reduction_;
  std::vector<u64> kept_;
  std::vector<u64> scratch_;
};

}  // namespace

Machine cpu_machine(const Engine& engine) {
  const auto& [path, tuning] = *engine.cpu;
  const u64 bytes_each = cpu::Segment::bytes_needed(tuning);
  const auto threads = static_cast<u32>(
      std::clamp<u64>(engine.memory_cap.value_or(kMaxU64) / 16 / bytes_each, 1, engine.threads));
  Costs costs = kCpuCosts;
  costs.table *= 400.0 / path.presieve_limit;  // narrower vectors need more loads
  costs.prime_setup *= 0.25 + 0.75 / engine.threads;
  return {.workers = threads,
          .longest_segment = round_down(8 * tuning.segment_bytes, ClassGrid::kLengthStep),
          .dense_limit = tuning.dense_limit,
          .costs = costs,
          .batch_seconds = kCpuBatchSeconds,
          .table_limit_per_member = path.presieve_limit,
          .most_table_limit = kMostTableLimit,
          .longest_period = kLongestPeriod,
          .least_bytes = threads * bytes_each + kMostTableBytes,
          .memory_cap = engine.memory_cap};
}

std::unique_ptr<Batches> start_on_cpu(const Engine& engine, const SieveTables& tables,
                                      const Plan& plan) {
  return std::make_unique<CpuBatches>(engine, tables, plan);
}

}  // namespace warpsieve::patterns
