#include "formulas/gourdon/kernels/records.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

template <class Record>
__device__ StageRecord read_record(const Records& records, u32 task, u32 stage) {
  const Record* const own = task_records<Record>(records, task) + stage;
  const bool has_second = std::is_same_v<Record, ShortRecord> && stage == records.stages - 1;
  const Record first = *own;
  return {first.count, first.weight + (has_second ? own[1].weight * (i64{1} << 31) : 0)};
}

// A block takes `width` stages. Each of its threads takes a run of tasks in one of them.
template <class Record>
__global__ void __launch_bounds__(kMaxThreadsPerBlock) carry(Records records, u32 width) {
  auto* const runs = shared_memory<StageRecord>();
  const u32 stage = blockIdx.x * width + threadIdx.x % width;
  const u32 run = threadIdx.x / width;
  const u32 run_count = blockDim.x / width;
  const u32 share = divide_up(records.tasks, run_count);
  const u32 end = stage < records.stages ? min(records.tasks, (run + 1) * share) : 0;

  i128 sum = 0;
  StageRecord own{};
#pragma unroll 8
  for (u32 task = run * share; task < end; ++task) {
    const StageRecord record = read_record<Record>(records, task, stage);
    sum += i128{record.weight} * static_cast<i64>(own.count);
    own = {own.count + record.count, own.weight + record.weight};
  }
  runs[threadIdx.x] = own;
  __syncthreads();

  StageRecord before{};
  for (u32 other = threadIdx.x % width; other < threadIdx.x; other += width)
    before = {before.count + runs[other].count, before.weight + runs[other].weight};
  warp_add_leaves(records, sum + i128{own.weight} * static_cast<i64>(before.count));
  if (run == run_count - 1 && stage < records.stages)
    launch_records(records)[stage] = {before.count + own.count, before.weight + own.weight};
}

}  // namespace

void carry_counts(const Records& records, const DeviceLimits& limits, StreamHandle stream) {
  const u32 width = records.stages == 1 ? 1 : records.stages < 2048 ? 4 : 16;
  const u32 threads = std::min(limits.threads_per_block, 512U);
  launch(records.task_stage_bytes == sizeof(ShortRecord) ? carry<ShortRecord> : carry<StageRecord>,
         {divide_up(records.stages, width), threads, threads * sizeof(StageRecord)}, stream,
         records, width);
}

}  // namespace warpsieve::gpu
