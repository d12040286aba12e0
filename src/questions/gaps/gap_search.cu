// The kernels of the search for large gaps: they list intervals, and walk through them.
#include "questions/gaps/gap_search.hpp"

#include "kernels/block/warp.cuh"
#include "kernels/patterns/rings.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

// A thread takes the runs that start in this many classes, and loads this many words at once.
constexpr u32 kClassesPerThread = 256;
constexpr u32 kLoadsInFlight = 8;

// A position of the chunk: a turn of the wheel, and a class in the order of their indices.
struct Position {
  u64 turn;
  u32 rank;
};

// Finds where a residue class has no prime for a long way. A word of a plane holds one class in 32
// turns of the wheel, so a thread that goes through the classes follows 32 runs at once.
class PlaneReader {
 public:
  __device__ explicit PlaneReader(const ClassPlanes& planes)
      : planes_(planes),
        classes_(static_cast<u32>(planes.grid.classes)),
        words_(planes.grid.plane_words()) {}

  __device__ Position after(Position position, u32 steps) const {
    return {position.turn + (position.rank + steps) / classes_, (position.rank + steps) % classes_};
  }

  __device__ Position next(Position position) const {
    return position.rank + 1 == classes_ ? Position{position.turn + 1, 0}
                                         : Position{position.turn, position.rank + 1};
  }

  // The primes at this position and in the 31 turns after it.
  __device__ u32 primes_from(Position position) const {
    const u32* const plane = planes_.words + class_of(position) * words_;
    const u64 word = position.turn / 32;
    const u32 shift = position.turn % 32;
    return shift_pair(word < words_ ? plane[word] : 0,
                      shift != 0 && word + 1 < words_ ? plane[word + 1] : 0, shift);
  }

  __device__ u64 offset_of(Position position) const {
    const u64 modulus = planes_.grid.modulus;
    const u64 lead =
        (planes_.residues[class_of(position)] + modulus - planes_.grid.chunk.start % modulus) %
        modulus;
    return planes_.first_offset + (position.turn * modulus + lead) * planes_.step;
  }

  // Appends the interval from `low` to the first prime from `position` on, if it is long enough.
  __device__ void close_run(u64 low, Position position, u32 least, const IntervalList& list) const {
    while (is_in_chunk(position) && (primes_from(position) & 1) == 0) position = next(position);
    const u64 high = is_in_chunk(position) ? offset_of(position) : planes_.starts.stop + least;
    if (high - low < least) return;
    const u64 place = atomicAdd(reinterpret_cast<unsigned long long*>(list.size), 1);
    if (place < list.capacity) list.intervals[place] = {low, high};
  }

 private:
  __device__ bool is_in_chunk(Position position) const {
    return position.turn * classes_ + position.rank < planes_.positions;
  }

  __device__ u32 class_of(Position position) const {
    const u32 number = planes_.first_class + position.rank;
    return min(number, number - classes_);
  }

  const ClassPlanes& planes_;
  u32 classes_;
  u64 words_;
};

// 32 counters, with a word for each binary digit.
class RunCounters {
 public:
  // A prime sets its counter so that it overflows after `run` more steps. Returns those that do.
  __device__ u32 step(u32 primes, u32 run) {
    u32 carries = ~primes;
#pragma unroll
    for (u32 digit = 0; digit < kDigits; ++digit) {
      const u32 old = digits_[digit];
      digits_[digit] = select_bits(primes, 0 - ((0 - run) >> digit & 1), old ^ carries);
      carries &= old;
    }
    return carries;
  }

 private:
  static constexpr u32 kDigits = 8;
  static_assert(ClassPlanes::kLongestRun < 1U << kDigits);

  std::array<u32, kDigits> digits_{};
};

__device__ void follow_runs(const ClassPlanes& planes, Position first, u32 least,
                            const IntervalList& list) {
  const PlaneReader reader(planes);
  const u32 own_steps = min(kClassesPerThread, static_cast<u32>(planes.grid.classes) - first.rank);
  RunCounters counters;
  u32 own_runs = 0;
  Position ahead = first;
  for (u32 step = 0; step < own_steps + planes.run;) {
    std::array<u32, kLoadsInFlight> loaded;
#pragma unroll
    for (u32& primes : loaded) {
      primes = reader.primes_from(ahead);
      ahead = reader.next(ahead);
    }
    u32 long_runs = 0;
    std::array<u32, kLoadsInFlight> reached;
#pragma unroll
    for (u32 i = 0; i < kLoadsInFlight; ++i) {
      own_runs = step + i < own_steps ? own_runs | loaded[i] : own_runs & ~loaded[i];
      reached[i] = counters.step(loaded[i], planes.run) & own_runs;
      own_runs ^= reached[i];
      long_runs |= reached[i];
    }

    for (; long_runs != 0; long_runs &= long_runs - 1) {
      const u32 bit = lowest_bit(long_runs);
      const Position start{first.turn + bit, first.rank};
      u32 steps = 0;
#pragma unroll
      for (u32 i = 0; i < kLoadsInFlight; ++i) steps |= (reached[i] >> bit & 1) << i;
      for (; steps != 0; steps &= steps - 1) {
        const u32 end = step + lowest_bit(steps);
        reader.close_run(reader.offset_of(reader.after(start, end - planes.run)),
                         reader.after(start, end + 1), least, list);
      }
    }
    step += kLoadsInFlight;
  }
}

constexpr u64 tasks_of(const ClassPlanes& planes) {
  return planes.grid.plane_words() * divide_up(planes.grid.classes, kClassesPerThread);
}

__global__ void list_empty_runs(const __grid_constant__ ClassPlanes planes, u32 least,
                                IntervalList list) {
  if (thread_index_in_grid() == 0)
    PlaneReader(planes).close_run(planes.starts.start - 1, {0, 0}, least, list);
  const u64 words = planes.grid.plane_words();
  for (u64 task = thread_index_in_grid(); task < tasks_of(planes); task += threads_in_grid())
    follow_runs(planes, {task % words * 32, static_cast<u32>(task / words) * kClassesPerThread},
                least, list);
}

__device__ constexpr CofactorFilter kFilter;

// Returns false if there is no room.
__device__ bool append(const IndexList& list, u64 offset) {
  const u64 place = atomicAdd(reinterpret_cast<unsigned long long*>(list.size), 1);
  if (place < list.capacity) list.indices[place] = offset;
  return place < list.capacity;
}

__global__ void write_tiles(Range starts, u64 width, u32 least, IntervalList list) {
  const u64 tiles = (starts.stop - starts.start) / width + 1;
  if (thread_index_in_grid() == 0) *list.size = tiles;
  for (u64 tile = thread_index_in_grid(); tile < std::min(tiles, list.capacity);
       tile += threads_in_grid()) {
    const Range own = Range{starts.start + tile * width, starts.stop}.first(width);
    list.intervals[tile] = gaps::Interval::for_starts(own.start, own.stop, least);
  }
}

// Each thread walks through one interval after another, so a warp's lanes always test together.
template <class Ring>
__global__ void walk(const __grid_constant__ GapWalks walks, u32 part) {
  const gaps::WalkFrame& frame = walks.frame;
  const u64 size = std::min(*walks.intervals.size, walks.intervals.capacity);
  const auto suspect = [&](u64 offset) { append(walks.suspects, offset); };
  gaps::GapWalk own;
  u64 checksum = 0;
  for (bool has_work = true; __any_sync(kAllLanes, has_work) != 0;) {
    u64 offset = 0;
    while (has_work && (offset = own.next(frame, kFilter, suspect)) == 0) {
      const u64 ticket = atomicAdd(reinterpret_cast<unsigned long long*>(walks.tickets + part), 1);
      const u64 index = ticket * walks.launches + part;
      has_work = index < size;
      if (has_work) own = {frame, walks.intervals.intervals[index]};
    }
    __syncwarp();
    checksum += offset;
    if (!has_work ||
        !pass_strong_test<Ring>(static_cast<typename Ring::Word>(frame.base + offset))[0])
      continue;
    if (!append(walks.landings, offset)) suspect(offset);
    own.jump_to(frame, offset);
  }
  warp_add_to(walks.checksum, checksum);
}

template <class Ring>
__global__ void test_landings(const __grid_constant__ GapWalks walks, u32 part) {
  const u64 size = std::min(*walks.landings.size, walks.landings.capacity);
  u64 checksum = 0;
  for (u64 i = size * part / walks.launches + thread_index_in_grid();
       i < size * (part + 1) / walks.launches; i += threads_in_grid()) {
    const u64 offset = walks.landings.indices[i];
    if (passes_lucas_test<Ring>(static_cast<typename Ring::Word>(walks.frame.base + offset))) {
      checksum += offset;
    } else {
      append(walks.suspects, offset);
    }
  }
  warp_add_to(walks.checksum, checksum);
}

}  // namespace

void find_empty_runs(const ClassPlanes& planes, u32 least, IntervalList list,
                     const DeviceLimits& limits, StreamHandle stream) {
  launch(list_empty_runs, grid_for_items(tasks_of(planes), limits), stream, planes, least, list);
}

void tile_intervals(Range starts, u64 width, u32 least, IntervalList list,
                    const DeviceLimits& limits, StreamHandle stream) {
  launch(write_tiles, grid_for_items((starts.stop - starts.start) / width + 1, limits), stream,
         starts, width, least, list);
}

void walk_intervals(const GapWalks& walks, u128 greatest, const DeviceLimits& limits,
                    StreamHandle stream) {
  const u64 threads = u64{limits.multiprocessors} * limits.threads_per_block;
  with_ring(greatest, [&]<class Ring>() {
    for (u32 part = 0; part < walks.launches; ++part)
      launch(walk<Ring>, grid_for_items(threads, limits), stream, walks, part);
    for (u32 part = 0; part < walks.launches; ++part)
      launch(test_landings<Ring>, grid_for_items(2 * threads, limits), stream, walks, part);
  });
}

}  // namespace warpsieve::gpu
