// The sorted search. Sorted keys are bisected, or searched through a tree if the queries are many.
// Grouped keys are bisected group by group. If the queries are many, the shorter side is sorted.
#include "kernels/search/search.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "kernels/search/bisect.cuh"
#include "kernels/search/sample_tree.cuh"
#include "kernels/search/sorted_queries.cuh"
#include "kernels/sort/sort.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u32 kGroupSize = 32;
constexpr u32 kQueriesPerBlock = 8;  // so that 1,024 queries reach most multiprocessors

// Sorting takes about as long as this many queries do in every group, or this many visits in all.
constexpr u64 kQueriesWorthSorting = 1024;
constexpr u64 kVisitsWorthSorting = u64{1} << 25;

// The same for sorting the queries, and then searching them for each key.
constexpr u64 kQueriesWorthReversing = 128;
constexpr u64 kVisitsWorthReversing = u64{1} << 23;

// A block is given at most about this many groups, unless the queries alone fill the device.
constexpr u32 kGroupsPerThread = 32;

template <class Answer>
__global__ void bisect_keys(Search job, Answer answer) {
  for (u64 i = thread_index_in_grid(); i < job.queries.size; i += threads_in_grid()) {
    answer(i, bisect(job.keys.data, static_cast<u32>(job.keys.size), job.queries.data[i]));
  }
}

__global__ void place_samples(SampleTree tree) {
  for (u64 i = thread_index_in_grid(); i < tree.size(1); i += threads_in_grid()) {
    place_sample(tree, static_cast<u32>(i));
  }
}

template <class Answer>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    search_tree(SampleTree tree, DeviceSpan<const u64> all_queries, Answer answer) {
  const TopLevel top(tree, shared_memory<u64>());
  const auto read_from = [&](u64 first) {
    std::array<u64, kQueriesPerThread> queries;
#pragma unroll
    for (u32 i = 0; i < kQueriesPerThread; ++i) {
      const u64 index = first + u64{i} * blockDim.x + threadIdx.x;
      queries[i] = index < all_queries.size ? all_queries.data[index] : 0;
    }
    return queries;
  };
  const u64 stride = threads_in_grid() * kQueriesPerThread;
  u64 first = u64{blockIdx.x} * blockDim.x * kQueriesPerThread;
  for (auto next = read_from(first); first < all_queries.size; first += stride) {
    const auto queries = next;
    next = read_from(first + stride);
    const auto ranks = top.rank(queries);
#pragma unroll
    for (u32 i = 0; i < kQueriesPerThread; ++i) {
      const u32 rank = tree.top == 0 ? ranks[i] : descend(tree, queries[i], ranks[i]);
      if (const u64 index = first + u64{i} * blockDim.x + threadIdx.x; index < all_queries.size) {
        answer(index, finding_at(tree.keys, tree.key_count, rank, queries[i]));
      }
    }
  }
}

// What has been found of a query in some of the groups.
struct FoldResult {
  u32 keys_below;
  u32 found;

  __device__ void add(Finding finding) {
    atomicAdd(&keys_below, finding.keys_below);
    if (finding.found) atomicOr(&found, 1);
  }
  __device__ Finding finding() const { return {keys_below, found != 0}; }
};

struct AddToTally {
  FoldResult* results;
  __device__ void operator()(u64 query, Finding finding) const { results[query].add(finding); }
};

// A block takes a few queries through one of `parts` shares of the groups.
template <class Answer>
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    bisect_groups(Search job, u32 parts, Answer answer) {
  __shared__ std::array<FoldResult, kQueriesPerBlock> results;
  const u32 seat = threadIdx.x % kQueriesPerBlock;
  const u64 index = u64{blockIdx.x / parts} * kQueriesPerBlock + seat;
  const u64 query = job.queries.data[std::min(index, job.queries.size - 1)];
  if (threadIdx.x == seat) results[seat] = {};
  __syncthreads();

  const u32 teams = blockDim.x / kQueriesPerBlock;
  Finding own{0, false};
  for (u64 first = u64{blockIdx.x % parts * teams + threadIdx.x / kQueriesPerBlock} * kGroupSize;
       first < job.keys.size; first += u64{parts} * teams * kGroupSize) {
    const auto size = static_cast<u32>(std::min(job.keys.size - first, u64{kGroupSize}));
    const Finding in_group = bisect(job.keys.data + first, size, query);
    own = {own.keys_below + in_group.keys_below, own.found || in_group.found};
  }
  results[seat].add(own);
  __syncthreads();
  if (threadIdx.x == seat && index < job.queries.size) answer(index, results[seat].finding());
}

template <class Answer>
__global__ void answer_from_tallies(DeviceSpan<const FoldResult> results, Answer answer) {
  for (u64 i = thread_index_in_grid(); i < results.size; i += threads_in_grid()) {
    answer(i, results.data[i].finding());
  }
}

bool is_worth_a_tree(const Search& job, const DeviceLimits& limits) {
  const u64 one_round = u64{limits.multiprocessors} * limits.threads_per_block * kQueriesPerThread;
  return job.queries.size >= std::max(one_round, job.keys.size / 32);
}

bool is_worth_sorting_queries(const Search& job) {
  return job.queries.size > kQueriesWorthReversing && job.queries.size <= job.keys.size / 16 &&
         job.queries.size * (job.keys.size / kGroupSize) > kVisitsWorthReversing;
}

bool is_worth_sorting(const Search& job) {
  return job.queries.size > kQueriesWorthSorting &&
         job.queries.size * (job.keys.size / kGroupSize) > kVisitsWorthSorting;
}

u32 parts_of_groups(const Search& job, const DeviceLimits& limits) {
  const u64 keys_per_part =
      u64{limits.threads_per_block} / kQueriesPerBlock * kGroupsPerThread * kGroupSize;
  const u64 blocks = divide_up(job.queries.size, kQueriesPerBlock);
  return static_cast<u32>(std::min(job.keys.size / keys_per_part + 1,
                                   divide_up(u64{2} * limits.multiprocessors, blocks)));
}

template <class Answer>
void search_sorted(const Search& job, Answer answer, u64* scratch, const DeviceLimits& limits,
                   StreamHandle stream) {
  if (!is_worth_a_tree(job, limits)) {
    return launch(bisect_keys<Answer>, grid_for_items(job.queries.size, limits), stream, job,
                  answer);
  }
  const SampleTree tree = SampleTree::over(job.keys, scratch, limits);
  if (tree.top != 0) launch(place_samples, grid_for_items(tree.size(1), limits), stream, tree);
  launch(search_tree<Answer>,
         {limits.multiprocessors, limits.threads_per_block, tree.shared_bytes()}, stream, tree,
         job.queries, answer);
}

template <class Answer>
void search_groups(const Search& job, Answer answer, FoldResult* scratch,
                   const DeviceLimits& limits, StreamHandle stream) {
  const u32 parts = parts_of_groups(job, limits);
  const Grid grid{divide_up(job.queries.size, kQueriesPerBlock) * parts, limits.threads_per_block};
  if (parts == 1) return launch(bisect_groups<Answer>, grid, stream, job, parts, answer);
  zero_bytes(scratch, job.queries.size * sizeof(FoldResult), stream);
  launch(bisect_groups<AddToTally>, grid, stream, job, parts, AddToTally{scratch});
  launch(answer_from_tallies<Answer>, grid_for_items(job.queries.size, limits), stream,
         DeviceSpan<const FoldResult>{scratch, job.queries.size}, answer);
}

// One group is a sorted list.
bool is_sorted(const Search& job) {
  return job.order == KeyOrder::kSorted || job.keys.size <= kGroupSize;
}

}  // namespace

u64 search_scratch_bytes(u64 key_count, KeyOrder order, u64 query_count,
                         const DeviceLimits& limits) {
  const Search job{{nullptr, key_count}, order, {nullptr, query_count}};
  if (query_count == 0) return 0;
  const u64 tree_bytes = is_worth_a_tree(job, limits)
                             ? SampleTree::over(job.keys, nullptr, limits).scratch_bytes()
                             : 0;
  if (is_sorted(job)) return tree_bytes;
  if (is_worth_sorting_queries(job)) return SortedQueries::scratch_bytes(query_count);
  if (is_worth_sorting(job)) return round_up(key_count, kFanOut) * sizeof(u64) + tree_bytes;
  return parts_of_groups(job, limits) == 1 ? 0 : query_count * sizeof(FoldResult);
}

template <class Answer>
void search(const Search& job, Answer answer, void* scratch, const DeviceLimits& limits,
            StreamHandle stream) {
  auto* room = static_cast<u64*>(scratch);
  if (job.queries.size == 0) return;
  if (is_sorted(job)) return search_sorted(job, answer, room, limits, stream);
  if (is_worth_sorting_queries(job)) return search_queries(job, answer, room, limits, stream);
  if (!is_worth_sorting(job)) {
    return search_groups(job, answer, static_cast<FoldResult*>(scratch), limits, stream);
  }
  queue_copy(room, job.keys.data, job.keys.size * sizeof(u64), stream);
  sort_columns(Matrix<u64>{room, static_cast<u32>(job.keys.size), 1}, limits, stream);
  search_sorted({{room, job.keys.size}, KeyOrder::kSorted, job.queries}, answer,
                room + round_up(job.keys.size, kFanOut), limits, stream);
}

template void search(const Search&, WriteBound, void*, const DeviceLimits&, StreamHandle);
template void search(const Search&, WriteFound, void*, const DeviceLimits&, StreamHandle);
template void search(const Search&, ReplaceFound, void*, const DeviceLimits&, StreamHandle);
template void search(const Search&, ReplaceAndPlace, void*, const DeviceLimits&, StreamHandle);

}  // namespace warpsieve::gpu
