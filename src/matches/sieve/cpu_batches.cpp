// The pattern sieve on the CPU. Threads take the segments of a batch in turn.
#include <atomic>
#include <mutex>

#include "matches/sieve/host_sieve.hpp"
#include "matches/sieve/spread_sort.hpp"
#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/cpu/lucas_tests.hpp"
#include "sieve/cpu/passers.hpp"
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

class CpuBatches final : public Batches {
 public:
  CpuBatches(const Engine& engine, const SieveTables& tables, const Plan& plan)
      : tables_(tables), sieve_(engine, tables, plan) {}

  void start_chunk(const Goal& goal) override {
    goal_ = goal;
    kept_.clear();
    reduction_.reset();
    if (goal.reducer != nullptr) reduction_.emplace(*goal.reducer, goal.piece, sieve_.threads());
  }

  u64 sieve(const Batch& batch) override {
    std::atomic<u64> total = 0;
    std::mutex appending;
    sieve_.sieve(batch, [&](const cpu::Segment& segment, u64 /*number*/, u32 thread) {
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
    sort_spread(chunk, kept_, scratch_, sieve_.threads());
    goal_.numbering.apply(kept_);
    sink.on_host(kept_);
  }

 private:
  const SieveTables& tables_;
  HostSieve sieve_;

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
          .memory_cap = engine.memory_cap,
          .cpu_tuning = tuning};
}

std::unique_ptr<Batches> start_on_cpu(const Engine& engine, const SieveTables& tables,
                                      const Plan& plan) {
  return std::make_unique<CpuBatches>(engine, tables, plan);
}

}  // namespace warpsieve::patterns
