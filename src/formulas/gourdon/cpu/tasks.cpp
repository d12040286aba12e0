#include "formulas/gourdon/cpu/tasks.hpp"

#include <deque>
#include <mutex>

#include "formulas/gourdon/list_sizes.hpp"
#include "formulas/gourdon/math/easy_leaves.hpp"
#include "math/seed_primes.hpp"
#include "platform/threads.hpp"

namespace warpsieve::gourdon {
namespace {

// Deals out the tasks of one unit, and merges their sums in order.
class TaskQueue {
 public:
  TaskQueue(const TermWork& work, Range indices, u32 threads, const std::function<u64(u64)>& limit)
      : work_(work),
        indices_(indices),
        threads_(threads),
        limit_(limit),
        next_(indices.start),
        merged_(indices.start) {}

  // Returns false once there is nothing left to start.
  bool run_next(const Task& task) {
    std::unique_lock lock(mutex_);
    const u64 end = indices_.stop + 1;
    if (next_ == end) return false;
    // Tasks shrink towards the end, so that all threads finish together.
    const Tuning& tuning = work_.tuning;
    const double fair = work_.profile.weight(next_, end) / (threads_ == 1 ? 1 : 3 * threads_);
    const u64 low = next_;
    next_ = work_.profile.reach(low, std::clamp(fair, tuning.least_cpu_task, tuning.most_cpu_task),
                                limit_ ? std::min(end, limit_(low)) : end);
    Started& own = started_.emplace_back(Started{next_});
    lock.unlock();
    LeafSum sum = task(low, own.high);

    lock.lock();
    own.sum = std::move(sum);
    for (; !started_.empty() && started_.front().sum; started_.pop_front()) {
      total_.append(*started_.front().sum);
      merged_ = started_.front().high;
    }
    return true;
  }

  void report(const ProgressCallback& progress) {
    std::unique_lock lock(mutex_);
    const u64 merged = merged_;
    lock.unlock();
    if (progress) progress({indices_.start, std::max(merged, indices_.start + 1) - 1});
  }

  const LeafSum& total() const { return total_; }

 private:
  struct Started {
    u64 high;
    std::optional<LeafSum> sum;
  };

  const TermWork& work_;
  Range indices_;
  u32 threads_;
  const std::function<u64(u64)>& limit_;

  std::mutex mutex_;
  u64 next_;
  u64 merged_;
  std::deque<Started> started_;
  LeafSum total_;
};

}  // namespace

u32 useful_threads(const TermWork& work, const Engine& engine) {
  const double tasks = work.profile.total() / work.tuning.least_cpu_task;
  return static_cast<u32>(std::clamp<double>(tasks / 3, 1, engine.threads));
}

Worker<LeafSum> task_worker(const TermWork& work, u32 threads, std::function<Task()> make_task,
                            std::function<u64(u64 low)> limit) {
  const auto run = [work, make_task = std::move(make_task), limit = std::move(limit),
                    tasks = std::vector<Task>(threads)](const WorkUnit& unit) mutable {
    TaskQueue queue(work, unit.indices, tasks.size(), limit);
    repeat_in_parallel(tasks.size(), [&](u32 thread) {
      if (!tasks[thread]) tasks[thread] = make_task();
      if (thread == 0) queue.report(unit.progress);
      return queue.run_next(tasks[thread]);
    });
    queue.report(unit.progress);
    return queue.total();
  };
  return {run, 4 * work.tuning.most_cpu_task * threads};
}

Worker<LeafSum> start_on_cpu(const TermWork& work, const Engine& engine) {
  if (work.term == Term::kEasy) return start_easy_on_cpu(work, engine);
  if (work.term == Term::kHard) return start_hard_on_cpu(work, engine);
  return start_p2_on_cpu(work, engine);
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
