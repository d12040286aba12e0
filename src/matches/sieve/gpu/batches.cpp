// The pattern sieve on a GPU. A batch is one launch of the sieve, and one of each test that
// follows.
#include "matches/sieve/gpu/device_sieve.hpp"
#include "questions/tally/sum_kernels.hpp"

namespace warpsieve::patterns {
namespace {

using namespace gpu;

// The tables stay in the L1 cache that the shared memory leaves over, and each has a lane.
constexpr u32 kTableLimitPerMember = 26;
constexpr u32 kMostTableLimit = 160;
constexpr u32 kLongestPeriod = 350;

// What the kernels of one batch count.
struct Counters {
  DeviceSieve::Counters sieve;
  std::array<u64, 1 + 2 * kMostMembers> sizes;  // of the survivors, and of each pass's list
  sums::LimbSums sum;
};

// A single segment must fit, however many survive it.
u64 list_capacity(const Plan& plan) {
  return std::max<u64>(plan.batch_survivors * 5 / 4, plan.longest_segment);
}

bool sums_in_sieve(const Batch& batch) {
  return batch.tally->summand && batch.tally->totals.size() == 1 &&
         batch.greatest_member <= kMaxU64;
}

class GpuBatches {
 public:
  GpuBatches(Context& context, const SieveTables& tables, const Plan& plan)
      : context_(context),
        members_(tables.members),
        plan_(plan),
        capacity_(list_capacity(plan)),
        sieve_(context, tables, plan, 2 * capacity_ * sizeof(u64)) {}

  u64 sieve(const Batch& batch, std::vector<u64>* found) {
    context_.select();
    const bool collects =
        batch.needs_tests || found != nullptr || (batch.tally != nullptr && !sums_in_sieve(batch));
    if (collects && lists_.size() == 0) lists_ = DeviceBuffer<u64>(2 * capacity_);
    const PatternLaunch launch = queue_sieve(batch, collects);
    const u32 last_pass = batch.needs_tests ? queue_tests(batch) : 0;

    const Counters counters = counters_.read(0, sieve_.stream());
    if (!DeviceSieve::is_whole(launch, counters.sieve) ||
        (collects && counters.sizes.front() > capacity_))
      return sieve_halves(batch, found);

    if (batch.tally != nullptr) {
      if (collects) {
        tally_list(batch, last_pass);
      } else {
        batch.tally->totals.front() += counters.sum.joined();
      }
    }
    const u64 count = counters.sizes[last_pass];
    if (found != nullptr && count != 0) {
      found->resize(found->size() + count);
      copy_bytes(&(*found)[found->size() - count], list_after(last_pass).indices,
                 count * sizeof(u64), sieve_.stream());
    }
    return count;
  }

 private:
  // The passes read and write two lists in turn.
  IndexList list_after(u32 pass) const {
    return {lists_.data() + pass % 2 * capacity_, capacity_, &counters_.data()->sizes[pass]};
  }

  PatternLaunch queue_sieve(const Batch& batch, bool collects) {
    counters_.zero(sieve_.stream());
    const PatternLaunch launch = sieve_.start(batch, &counters_.data()->sieve);
    if (collects) {
      collect_pattern_survivors(launch, list_after(0), sieve_.stream());
    } else if (batch.tally != nullptr) {
      sum_pattern_survivors(launch, sums_for(*batch.tally, &counters_.data()->sum),
                            sieve_.stream());
    } else {
      count_pattern_survivors(launch, list_after(0).size, sieve_.stream());
    }
    return launch;
  }

  // Returns the number of passes.
  u32 queue_tests(const Batch& batch) {
    u32 pass = 0;
    for (const MemberTest test : {MemberTest::kStrong, MemberTest::kFinal}) {
      for (const Member member : members_) {
        keep_passers(test, member, batch.greatest_member, list_after(pass), list_after(pass + 1),
                     context_.limits, sieve_.stream());
        ++pass;
      }
    }
    return pass;
  }

  MemberSums sums_for(const IndexTally& tally, sums::LimbSums* totals) {
    summed_members_.upload(tally.members, sieve_.stream());
    return {{summed_members_.data(), tally.members.size()}, tally.summand, totals};
  }

  // The other list is free by now, and holds the totals.
  void tally_list(const Batch& batch, u32 pass) {
    const IndexTally& tally = *batch.tally;
    auto* const totals = reinterpret_cast<sums::LimbSums*>(list_after(pass + 1).indices);
    const Range indices{batch.grid.first_index(batch.segments.start),
                        batch.grid.last_index(batch.segments.stop)};
    for (std::optional<Range> rest = tally.bins.of(indices); rest;) {
      const Range held = rest->first(capacity_ * sizeof(u64) / sizeof(*totals));
      limb_sums_.resize(held.stop - held.start + 1);
      const u64 bytes = std::span(limb_sums_).size_bytes();
      zero_bytes(totals, bytes, sieve_.stream());
      sum_by_bin(list_after(pass), sums_for(tally, totals), tally.bins, held, batch.greatest_member,
                 context_.limits, sieve_.stream());
      copy_bytes(limb_sums_.data(), totals, bytes, sieve_.stream());
      for (u64 i = 0; i < limb_sums_.size(); ++i)
        tally.totals[held.start + i] += limb_sums_[i].joined();
      rest = rest->after(held);
    }
  }

  // Roots are listed for a whole chunk, so there it is the chunk that is halved.
  u64 sieve_halves(const Batch& batch, std::vector<u64>* found) {
    ++context_.split_chunks;
    const Range whole = sieve_.lists_roots(batch) ? batch.grid.chunk : batch.segments;
    const Range lower = whole.first((whole.stop - whole.start + 1) / 2);
    u64 count = 0;
    for (const Range half : {lower, whole.after(lower).value()}) {
      Batch part = batch;
      part.segments = half;
      if (sieve_.lists_roots(batch)) {
        part.grid = ClassGrid::covering(half, batch.grid.modulus, batch.grid.classes,
                                        batch.grid.length, plan_.workers);
        part.segments = {0, part.grid.segments() - 1};
      }
      count += sieve(part, found);
    }
    return count;
  }

  Context& context_;
  const Members& members_;
  Plan plan_;
  u64 capacity_;
  DeviceSieve sieve_;
  DeviceBuffer<u64> lists_;
  DeviceBuffer<Member> summed_members_{kMostMembers};
  DeviceBuffer<Counters> counters_{1};
  std::vector<sums::LimbSums> limb_sums_;
};

}  // namespace

Machine gpu_machine(const Engine& engine) {
  const Context& context = *engine.gpu;
  context.select();
  const u32 longest = longest_segment(Kernel::kMod2310Bits, context.limits);
  const u64 least_bytes = u64{2} * longest * sizeof(u64);
  return {.workers = context.limits.multiprocessors,
          .longest_segment = longest,
          .dense_limit = longest / context.tuning.medium_hits,
          .costs = kGpuCosts,
          .batch_seconds = kGpuBatchSeconds,
          .table_limit_per_member = kTableLimitPerMember,
          .most_table_limit = kMostTableLimit,
          .longest_period = kLongestPeriod,
          .least_bytes = least_bytes,
          .memory_cap = engine.memory_cap,
          .usable_bytes = context.usable_bytes(least_bytes, context.kept_bytes()),
          .listed_segments = most_root_segments(context.limits)};
}

BatchSieve start_on_gpu(const Engine& engine, const SieveTables& tables, const Plan& plan) {
  Context& context = *engine.gpu;
  context.select();  // before the stream is made
  return std::bind_front(&GpuBatches::sieve, std::make_shared<GpuBatches>(context, tables, plan));
}

}  // namespace warpsieve::patterns
