#include "matches/sieve/gpu/device_sieve.hpp"

#include <fmt/format.h>

#include "math/seed_primes.hpp"

namespace warpsieve::patterns {
namespace {

using namespace gpu;

std::shared_ptr<Workspace> with_primes(Context& context, const Plan& plan, u64 other_bytes,
                                       const Stream& stream) {
  const u64 bytes = other_bytes + plan.hit_bytes + prime_store_bytes(plan.stored_depth()) +
                    plan.far.root_bytes + plan.far.sieve_bytes;
  if (bytes + context.kept_bytes() > context.usable_bytes(bytes, context.kept_bytes()))
    context.free_kept_memory();
  std::shared_ptr<Workspace> workspace = context.workspace();
  workspace->synchronize();
  workspace->primes.prepare({plan.stored_depth()}, stream);
  return workspace;
}

static_assert(kLeastTableLimit >= kLargestPatternPrime);
static_assert(kMostMembers <= RootRecipe{}.members.size());

// The number of a store's primes up to a limit. It is exact for the seeds, and else at most 1%
// more.
u32 stored_up_to(u64 limit) {
  return static_cast<u32>(prime_count_bound(std::max<u64>(limit, kLargestPatternPrime)) -
                          prime_count_bound(kLargestPatternPrime));
}

}  // namespace

DeviceTables::DeviceTables(const Context& context, const PrimeStore& store,
                           const SieveTables& tables, const Plan& plan, const Stream& stream)
    : context_(context),
      recipe_{.list = store.packed(),
              .begin = stored_up_to(plan.table_limit),
              .end = std::min(stored_up_to(plan.depth), store.count_up_to(plan.depth)),
              .modulus = tables.wheel.modulus,
              .common_stride = tables.members.common_stride(),
              .size = static_cast<u32>(tables.members.size())},
      residues_(tables.wheel.residues, stream.handle()),
      primes_(recipe_.end + kPrimeBatch),
      phases_(primes_.size() * recipe_.size) {
  std::ranges::copy(tables.members, recipe_.members.begin());
  make_roots(recipe_, primes_.data(), phases_.data(), stream.handle());
  upload_small_roots(tables, stream);
  // A list of zeros would make the marking loops run for ever.
  if (recipe_.begin < recipe_.end && primes_.read(0, stream.handle()).value() == 0)
    throw WrongResult("the GPU lost its sieving primes");
}

u64 DeviceTables::bytes_for(const SieveTables& tables, const Plan& plan) {
  return tables.wheel.residues.size() * sizeof(u64) +
         stored_up_to(plan.depth) * (sizeof(SievingPrime) + tables.members.size() * sizeof(u32));
}

void DeviceTables::upload_small_roots(const SieveTables& tables, const Stream& stream) {
  if (tables.small_roots.empty()) return;
  std::vector<WordTable> word_tables;
  std::vector<WordTable::Entry> entries;
  for (const auto& [period, multiples] : tables.small_roots) {
    word_tables.push_back({SievingPrime(period, tables.wheel.modulus % period),
                           static_cast<u32>(entries.size()), 2 * kRowLength % period});
    std::vector<u8> is_root(period + 2 * kRowLength + kWarpSize);
    for (const auto [prime, first] : multiples) {
      for (u32 position = first; position < is_root.size(); position += prime)
        is_root[position] = 1;
    }
    for (u32 position = 0; position < period + kWarpSize; ++position) {
      WordTable::Entry& entry = entries.emplace_back();
      for (u32 bit = 0; bit < 64; ++bit)
        entry.words[bit / 32] |= u32{is_root[position + kWarpSize * bit]} << bit % 32;
    }
  }
  word_tables_ = {word_tables, stream.handle()};
  entries_ = {entries, stream.handle()};
}

PatternLaunch DeviceTables::launch_for(const Batch& batch) const {
  const DeviceLimits& limits = context_.limits;
  const auto end_at = [&](u64 limit) {
    const u32 end =
        std::clamp(stored_up_to(std::min(limit, batch.depth)), recipe_.begin, recipe_.end);
    return round_up((end - recipe_.begin) * recipe_.size, kPrimeBatch);
  };
  return {
      .grid = batch.grid,
      .segments = batch.segments,
      .residues = residues_.data(),
      .tables = {word_tables_.data(), static_cast<u32>(word_tables_.size()), entries_.data()},
      .roots = {primes_.data(), phases_.data(), recipe_.size},
      .tiers = plan_tiers(Kernel::kMod2310Bits, batch.grid.length, end_at(batch.depth), end_at,
                          limits, context_.tuning),
      .blocks = static_cast<u32>(std::min<double>(limits.multiprocessors, batch.segments.width())),
      .threads = limits.threads_per_block};
}

DeviceSieve::DeviceSieve(Context& context, const SieveTables& tables, const Plan& plan,
                         u64 other_bytes)
    : context_(context),
      visited_depth_(plan.depth),
      workspace_(
          with_primes(context, plan, other_bytes + DeviceTables::bytes_for(tables, plan), stream_)),
      tables_(context, workspace_->primes, tables, plan, stream_) {
  if (plan.listed_depth != 0) lister_.emplace(context, workspace_->primes, tables, plan, stream_);
}

PatternLaunch DeviceSieve::start(const Batch& batch, Counters* on_device) const {
  context_.has_sieved_pattern = true;
  PatternLaunch launch = tables_.launch_for(batch);
  launch.segments_done = &on_device->segments_done;
  launch.checksum = &on_device->checksum;
  if (lists_roots(batch))
    launch.hits = lister_.value().list(batch, &on_device->hits_have_overflowed, stream_);
  return launch;
}

bool DeviceSieve::is_whole(const PatternLaunch& launch, const Counters& counted) {
  const u64 segments = launch.segments.stop - launch.segments.start + 1;
  if (counted.segments_done != segments)
    throw WrongResult(
        fmt::format("the GPU sieved {} of {} segments", counted.segments_done, segments));
  return counted.hits_have_overflowed == 0;
}

}  // namespace warpsieve::patterns
