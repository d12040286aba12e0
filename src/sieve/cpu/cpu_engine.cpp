#include "sieve/cpu/cpu_engine.hpp"

#include <mutex>
#include <utility>

#include "platform/threads.hpp"
#include "sieve/cpu/batch_tests.hpp"
#include "sieve/cpu/cpu_sieve.hpp"

namespace warpsieve::cpu {
namespace {

template <class Number>
void test_each(std::span<const Number> numbers, std::span<u8> answers, u32 threads) {
  constexpr std::size_t kShare = 2048;
  parallel_for(divide_up(numbers.size(), kShare), threads, [&](u64 task) {
    const std::span rest = numbers.subspan(task * kShare);
    test_batch(rest.first(std::min(kShare, rest.size())), answers.subspan(task * kShare));
  });
}

class CpuSource final : public PrimeSource {
 public:
  CpuSource(u32 threads, std::optional<u64> memory_cap, const Settings& settings)
      : threads_(threads), memory_cap_(memory_cap), settings_(settings) {}

  std::unique_ptr<PreparedSieve> prepare(Range range, Need need) override {
    std::shared_ptr<Workspace> workspace = lend_workspace();
    // After one job, more are likely, and sieving primes that are kept will serve them all.
    Tuning tuning = settings_.tuning;
    if (workspace->was_used() && range.stop <= Workspace::kLastKeptStop) tuning.new_prime_cost = 0;
    const JobPlan plan = plan_job(range, need, threads_, memory_cap_, tuning);
    return std::make_unique<CpuSieve>(range, plan, std::move(workspace));
  }

  void test(std::span<const u64> numbers, std::span<u8> answers) override {
    test_each(numbers, answers, threads_);
  }

  void test_wide(std::span<const u128> numbers, std::span<u8> answers) override {
    test_each(numbers, answers, threads_);
  }

  std::string kernel() const override { return std::string(settings_.path.name); }

 private:
  struct Idle {
    std::mutex mutex;
    std::unique_ptr<Workspace> workspace;

    std::unique_ptr<Workspace> exchange(std::unique_ptr<Workspace> other) {
      const std::lock_guard lock(mutex);
      return std::exchange(workspace, std::move(other));
    }
  };

  // It comes back when its sieve ends. Under a cap, nothing is kept beside a job's own memory.
  std::shared_ptr<Workspace> lend_workspace() {
    std::unique_ptr<Workspace> workspace = idle_->exchange(nullptr);
    if (!workspace) workspace = std::make_unique<Workspace>(settings_);
    if (memory_cap_) return workspace;
    return {workspace.release(), [idle = idle_](Workspace* lent) {
              if (std::unique_ptr<Workspace> used(lent); used->is_small())
                idle->exchange(std::move(used));
            }};
  }

  u32 threads_;
  std::optional<u64> memory_cap_;
  Settings settings_;
  std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

}  // namespace

Engine make_engine(u32 threads, std::optional<u64> memory_cap) {
  return make_engine(threads, memory_cap, {.tuning = tuning_for_this_machine(memory_cap)});
}

Engine make_engine(u32 threads, std::optional<u64> memory_cap, const Settings& settings) {
  return {.name = "cpu",
          .threads = threads,
          .memory_cap = memory_cap,
          .source = std::make_shared<CpuSource>(threads, memory_cap, settings),
          .cpu = std::make_shared<Settings>(settings)};
}

double sieving_seconds(Range range, Need need, u32 threads, std::optional<u64> memory_cap) {
  const Tuning tuning = tuning_for_this_machine(memory_cap);
  return plan_job(range, need, threads, memory_cap, tuning).seconds;
}

}  // namespace warpsieve::cpu
