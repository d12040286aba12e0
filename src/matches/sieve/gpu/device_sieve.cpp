#include "matches/sieve/gpu/device_sieve.hpp"

#include <fmt/format.h>

namespace warpsieve::patterns {
namespace {

using namespace gpu;

std::shared_ptr<Workspace> with_primes(Context& context, const Plan& plan, u64 other_bytes,
                                       const Stream& stream) {
  const u64 bytes = other_bytes + plan.hit_bytes + prime_store_bytes(plan.deepest());
  if (bytes + context.kept_bytes() > context.usable_bytes(bytes, context.kept_bytes()))
    context.free_kept_memory();
  std::shared_ptr<Workspace> workspace = context.workspace();
  workspace->synchronize();
  workspace->primes.prepare({plan.deepest()}, stream);
  return workspace;
}

}  // namespace

DeviceSieve::DeviceSieve(Context& context, const SieveTables& tables, const Plan& plan,
                         u64 other_bytes)
    : context_(context),
      visited_depth_(plan.depth),
      workspace_(
          with_primes(context, plan, other_bytes + DeviceTables::bytes_for(tables, plan), stream_)),
      tables_(context, workspace_->primes, tables, plan, stream_) {
  if (plan.listed_depth != 0)
    lister_.emplace(context.limits, workspace_->primes, tables, plan, stream_);
}

PatternLaunch DeviceSieve::start(const Batch& batch, Counters* on_device) const {
  context_.has_sieved_pattern = true;
  PatternLaunch launch = tables_.launch_for(batch);
  launch.segments_done = &on_device->segments_done;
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
