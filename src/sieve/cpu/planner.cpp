#include "sieve/cpu/planner.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "math/seed_primes.hpp"
#include "sieve/cpu/large_primes.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::cpu {
namespace {

constexpr u64 kFixedBytes = 768 * kKiB;           // the seed primes and the pre-sieve
constexpr u64 kTestedWidthPerThread = 2'000'000;  // a tenth of a second or so
constexpr u32 kSegmentsPerThread = 64;            // in a chunk, so that its last ones matter little

constexpr u32 kStoredSegmentsPerThread = 4;  // fewer, when their bits must be kept

// A job that has fewer turns of a wheel would have very short segments with it.
constexpr double kLeastTurns = 20'000;

double count_up_to(u32 limit) { return static_cast<double>(prime_count_bound(limit)); }

// Makes the plans for one job and one wheel.
class PlanBuilder {
 public:
  PlanBuilder(Range job, Need need, u32 modulus, u32 threads, const Tuning& tuning)
      : job_(job), root_(square_root(job.stop)), tuning_(tuning) {
    blank_.modulus = modulus;
    blank_.threads = threads;
    blank_.sieving_limit = root_;
    if (need == Need::kCount) return;
    blank_.piece_words =
        static_cast<u32>(std::min<u64>(threads * tuning.segment_bytes / 16, words_covering(job)));
  }

  JobPlan testing() const {
    JobPlan plan = blank_;
    plan.tests_survivors = true;
    plan.chunk_width = kTestedWidthPerThread * plan.threads;
    plan.sieving_limit = static_cast<u32>(std::min<double>(job_.width(), kSeedLimit));
    plan.visited_limit = plan.sieving_limit;
    return estimated(plan);
  }

  JobPlan visiting() const {
    JobPlan plan = blank_;
    const u32 segments = plan.piece_words == 0 ? kSegmentsPerThread : kStoredSegmentsPerThread;
    const u32 layers = divide_up(segments * plan.threads, classes());
    plan.chunk_width = u64{layers} * 8 * tuning_.segment_bytes * plan.modulus;
    plan.visited_limit = root_;
    return estimated(plan);
  }

  JobPlan bucketing(u64 bitmap_bytes) const {
    JobPlan plan = blank_;
    plan.chunk_width = 8 * bitmap_bytes / classes() * plan.modulus;
    const SegmentGrid grid = usual_grid(plan);
    const auto cut = static_cast<u32>(tuning_.bucketed_above_lengths * grid.length);
    plan.visited_limit = std::min(root_, std::max(cut, kSeedLimit));
    return estimated(plan);
  }

 private:
  u32 classes() const { return class_count(blank_.modulus); }

  double chunks(const JobPlan& plan) const {
    return std::ceil(job_.width() / static_cast<double>(plan.chunk_width));
  }

  SegmentGrid usual_grid(const JobPlan& plan) const {
    return plan_grid(next_chunk(job_, plan), plan, tuning_);
  }

  // Enough for any chunk, whose grid may round each segment up by a word.
  u64 bitmap_bytes_for(const JobPlan& plan) const {
    const SegmentGrid grid =
        plan_grid(Range{0, job_.stop - job_.start}.first(plan.chunk_width), plan, tuning_);
    return grid.positions() / 8 + u64{16} * (grid.segments() + 2 * classes() + plan.threads);
  }

  JobPlan estimated(JobPlan plan) const {
    const SegmentGrid grid = usual_grid(plan);
    if (plan.uses_buckets() || plan.piece_words != 0) plan.bitmap_bytes = bitmap_bytes_for(plan);
    const double visited = count_up_to(plan.visited_limit);
    double cost = tuning_.new_prime_cost * visited +
                  chunks(plan) * grid.segments() *
                      (tuning_.segment_cost + tuning_.position_cost * grid.length +
                       tuning_.visit_cost * visited);
    if (plan.tests_survivors) cost += tuning_.tested_number_cost * job_.width();
    if (plan.uses_buckets()) {
      const double share = 2.0 * classes() / plan.modulus;
      cost += chunks(plan) * LargePrimes::cost(kOddStride, job_.width() / chunks(plan) / 2, share,
                                               {plan.visited_limit, root_}, tuning_);
    }
    plan.threads =
        static_cast<u32>(std::clamp<double>(cost / tuning_.thread_cost, 1, plan.threads));
    plan.seconds = cost / plan.threads * 1e-9;
    plan.memory_bytes =
        kFixedBytes + plan.threads * Segment::bytes_needed(tuning_) +
        prime_count_bound(plan.visited_limit) * (sizeof(SievingPrime) + sizeof(u32)) +
        plan.piece_words * sizeof(u64) +
        (plan.uses_buckets()
             ? LargePrimes::bytes_needed(1, plan.bitmap_bytes, plan.threads, tuning_)
             : plan.bitmap_bytes);
    return plan;
  }

  Range job_;
  u32 root_;
  Tuning tuning_;
  JobPlan blank_;
};

std::vector<JobPlan> candidate_plans(Range job, Need need, u32 threads, const Tuning& tuning) {
  const u32 root = square_root(job.stop);
  const double most_visited =
      tuning.most_visited_excess * tuning.bucketed_above_lengths * 8 * tuning.segment_bytes;
  std::vector<JobPlan> plans;
  for (const u32 modulus : {30, 210, 2310}) {
    if (need == Need::kBits && modulus != kByteWidth) continue;
    if (need == Need::kCount && modulus != kByteWidth && job.width() < kLeastTurns * modulus) break;
    const PlanBuilder builder(job, need, modulus, threads, tuning);
    // A plan without buckets is considered only while its table of primes stays small.
    if (root <= std::max<double>(most_visited, kSeedLimit)) plans.push_back(builder.visiting());
    if (root <= kSeedLimit) continue;
    plans.push_back(builder.testing());
    // Smaller bitmaps are slower, and are there for when memory is capped. Of those that hold the
    // whole job, one is enough.
    u64 bitmap = LargePrimes::wanted_bitmap_bytes(root, threads, tuning);
    const u64 least = tuning.least_bitmap_bytes / 4;
    const double enough = std::max<double>(least, job.width() / kByteWidth);
    for (; bitmap >= least; bitmap = bitmap * 3 / 4) {
      if (static_cast<double>(bitmap) * 3 / 4 <= enough) plans.push_back(builder.bucketing(bitmap));
    }
  }
  return plans;
}

}  // namespace

// Under a cap, fewer threads or fewer visited primes may leave room for a better method, or for
// any.
JobPlan plan_job(Range job, Need need, u32 threads, std::optional<u64> memory_cap,
                 const Tuning& tuning) {
  std::vector<JobPlan> plans = candidate_plans(job, need, threads, tuning);
  Tuning lean = tuning;
  lean.bucketed_above_lengths /= 2;
  for (u32 fewer = threads; memory_cap && fewer != 0; fewer /= 2)
    std::ranges::copy(candidate_plans(job, need, fewer, lean), std::back_inserter(plans));

  require_within_cap(std::ranges::min(plans, {}, &JobPlan::memory_bytes).memory_bytes, memory_cap);
  std::erase_if(
      plans, [&](const JobPlan& plan) { return plan.memory_bytes > memory_cap.value_or(kMaxU64); });
  return std::ranges::min(plans, {}, &JobPlan::seconds);
}

Range next_chunk(Range remaining, const JobPlan& plan) {
  // Chunks of equal width: a short last one would pay for all the primes and use few of them.
  const u64 span = remaining.stop - remaining.start;
  const u64 chunks = span / plan.chunk_width + 1;
  return remaining.first(span / chunks + 1);
}

SegmentGrid plan_grid(Range chunk, const JobPlan& plan, const Tuning& tuning) {
  return SegmentGrid::covering(chunk, plan.modulus, 8 * tuning.segment_bytes, plan.threads);
}

}  // namespace warpsieve::cpu
