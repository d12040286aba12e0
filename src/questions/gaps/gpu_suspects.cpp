// A gap among all primes is also one among those of a class. So a GPU can sieve one class, and walk
// only through the long intervals between its primes. Without a class, it walks through everything.
#include <fmt/format.h>

#include "matches/sieve/gpu/device_sieve.hpp"
#include "platform/threads.hpp"
#include "questions/gaps/gap_search.hpp"
#include "questions/gaps/suspects.hpp"

namespace warpsieve::gaps {
namespace {

using namespace gpu;
using namespace patterns;

// A tile leaves about this many landings, and its first jump is wasted.
constexpr u64 kJumpsPerTile = 8;
constexpr u64 kMostChunksPerPiece = 16;
constexpr u64 kMostSuspects = 1U << 16;

struct Counters {
  u64 intervals;
  std::array<u64, kMostWalks> tickets;
  u64 landings;
  u64 suspects;
  u64 checksum;
  std::array<DeviceSieve::Counters, kMostChunksPerPiece> chunks;
};

// The fewest positions of a wheel that lie strictly between two that are `distance` apart or more.
u32 shortest_run(const PatternWheel& wheel, u64 distance) {
  const u64 classes = wheel.residues.size();
  const auto index_at = [&](u64 step) {
    return step / classes * wheel.modulus + wheel.residues[step % classes];
  };
  u32 run = ClassPlanes::kLongestRun;
  for (u64 first = 0; first < classes; ++first) {
    while (run > 0 && index_at(first + run) >= index_at(first) + distance) --run;
  }
  return run;
}

u64 positions_below(const PatternWheel& wheel, u64 index) {
  return index / wheel.modulus * wheel.residues.size() +
         (std::ranges::lower_bound(wheel.residues, index % wheel.modulus) - wheel.residues.begin());
}

class ClassSieve {
 public:
  ClassSieve(Context& context, WideRange range, const SearchPlan& plan)
      : limits_(context.limits),
        plan_(plan),
        tables_({{class_from(range.start, plan.modulus)}}, plan.sieve),
        run_(shortest_run(tables_.wheel, divide_up(plan.least, plan.modulus))),
        sieve_(context, tables_, plan.sieve,
               plane_words() * sizeof(u32) + plan.list_capacity * kBytesPerInterval),
        planes_(plane_words()) {}

  StreamHandle stream() const { return sieve_.stream(); }

  u64 chunk_width() const { return plan_.sieve.chunk_width * plan_.modulus; }

  u64 sweep_width() const { return plan_.sieve.sweep_width * plan_.modulus; }

  // Queues the search for the long intervals in a chunk, which lies within `wanted`. It fails if
  // that has no number of the class, or too few to repay the far primes.
  std::optional<PatternLaunch> start(WideRange chunk, WideRange wanted, const WalkFrame& frame,
                                     IntervalList list, DeviceSieve::Counters* counters) {
    const Member all = tables_.members.front();
    const std::optional<Range> found = indices_in(chunk, all);
    if (!found || run_ == 0) return std::nullopt;
    const Range indices = *found;
    if (!sieve_.reach(indices, indices_in({chunk.start, wanted.stop}, all).value()))
      return std::nullopt;
    const ClassGrid grid = grid_for(indices);
    const PatternLaunch launch = sieve_.start(
        {grid, {0, grid.segments() - 1}, wide_square_root(all.at(indices.stop))}, counters);
    store_pattern_survivors(launch, planes_.data(), stream());

    const u64 earlier = positions_below(tables_.wheel, indices.start);
    find_empty_runs({.grid = grid,
                     .words = planes_.data(),
                     .residues = launch.residues,
                     .first_class = static_cast<u32>(earlier % grid.classes),
                     .positions = positions_below(tables_.wheel, indices.stop + 1) - earlier,
                     .first_offset = frame.offset_of(all.at(indices.start)),
                     .step = plan_.modulus,
                     .run = run_,
                     .starts = {frame.offset_of(chunk.start), frame.offset_of(chunk.stop)}},
                    plan_.least, list, limits_, stream());
    return launch;
  }

 private:
  ClassGrid grid_for(Range indices) const {
    return ClassGrid::covering(indices, tables_.wheel.modulus, tables_.wheel.residues.size(),
                               plan_.sieve.longest_segment, plan_.sieve.workers);
  }

  // Any chunk may round each of its layers up by a row.
  u64 plane_words() const {
    const u64 classes = tables_.wheel.residues.size();
    const u64 turns = plan_.sieve.chunk_width / tables_.wheel.modulus + 1;
    const u64 layers = turns / plan_.sieve.longest_segment + plan_.sieve.workers / classes + 2;
    return classes * (turns + layers * (ClassGrid::kLengthStep + 1)) / 32;
  }

  const DeviceLimits& limits_;
  SearchPlan plan_;
  SieveTables tables_;
  u32 run_;
  DeviceSieve sieve_;
  DeviceBuffer<u32> planes_;
};

class GpuSearch {
 public:
  GpuSearch(Context& context, WideRange range, const SearchPlan& plan)
      : context_(context), least_(plan.least) {
    if (plan.modulus != 0) class_.emplace(context, range, plan);
    // A narrow range needs less than the plan allows.
    const auto capacity =
        static_cast<u64>(std::min<double>(plan.list_capacity, 4 * range.width() / least_ + 64));
    intervals_ = DeviceBuffer<Interval>(capacity);
    launches_ = static_cast<u32>(divide_up(plan.walks * capacity, plan.list_capacity));
    offsets_ = DeviceBuffer<u64>(3 * capacity + kMostSuspects);

    piece_width_ = tiled_width();
    if (!class_) return;
    const double intervals = long_interval_density(range, least_, plan.modulus) *
                             static_cast<double>(class_->chunk_width());
    piece_width_ = class_->chunk_width() * static_cast<u64>(std::clamp<double>(
                                               0.5 * capacity / intervals, 1, kMostChunksPerPiece));
  }

  u64 piece_width() const { return std::max(piece_width_, class_ ? class_->sweep_width() : 0); }

  std::vector<u128> find(WideRange piece) {
    context_.select();
    std::vector<u128> suspects;
    wanted_ = piece;
    for (u128 start = piece.start; start <= piece.stop; start += piece_width_) {
      find_in({start, std::min(start + piece_width_ - 1, piece.stop)}, class_.has_value(),
              suspects);
      Heartbeat::beat_if_due();
    }
    return suspects;
  }

 private:
  StreamHandle stream() const { return class_ ? class_->stream() : stream_.handle(); }

  u64 tiled_width() const { return intervals_.size() / 4 * kJumpsPerTile * least_; }

  // If anything has overflowed, the halves are searched: without the class, once they are narrow.
  void find_in(WideRange piece, bool takes_class, std::vector<u128>& suspects) {
    if (try_piece(piece, takes_class, suspects)) return;
    ++context_.split_chunks;
    const u128 middle = piece.start + (piece.stop - piece.start) / 2;
    takes_class &= middle - piece.start > tiled_width();
    find_in({piece.start, middle}, takes_class, suspects);
    if (middle != piece.stop) find_in({middle + 1, piece.stop}, takes_class, suspects);
  }

  bool try_piece(WideRange piece, bool takes_class, std::vector<u128>& suspects) {
    Counters* const on_device = counters_.data();
    const u64 most_landings = offsets_.size() - kMostSuspects;
    const GapWalks walks{{piece.start, least_},
                         {intervals_.data(), intervals_.size(), &on_device->intervals},
                         launches_,
                         on_device->tickets.data(),
                         {offsets_.data(), most_landings, &on_device->landings},
                         {offsets_.data() + most_landings, kMostSuspects, &on_device->suspects},
                         &on_device->checksum};
    const WalkFrame& frame = walks.frame;
    counters_.zero(stream());

    std::vector<PatternLaunch> launches;
    if (takes_class) {
      const u128 width = class_.value().chunk_width();
      for (u128 start = piece.start; start <= piece.stop; start += width) {
        const std::optional<PatternLaunch> launch =
            class_->start({start, std::min(start + width - 1, piece.stop)}, wanted_, frame,
                          walks.intervals, &on_device->chunks[launches.size()]);
        if (!launch) return false;
        launches.push_back(*launch);
      }
    } else {
      tile_intervals({frame.offset_of(piece.start), frame.offset_of(piece.stop)},
                     kJumpsPerTile * least_, least_, walks.intervals, context_.limits, stream());
    }
    walk_intervals(walks, piece.stop + u128{2} * least_, context_.limits, stream());

    const Counters counted = counters_.read(0, stream());
    for (std::size_t chunk = 0; chunk < launches.size(); ++chunk) {
      if (!DeviceSieve::is_whole(launches[chunk], counted.chunks[chunk])) return false;
      context_.checksum += counted.chunks[chunk].checksum;
    }
    if (counted.intervals > intervals_.size() || counted.suspects > kMostSuspects) return false;
    // The last interval reaches past the piece, so there is always one.
    const u64 walked =
        launches_ * *std::min_element(counted.tickets.begin(), counted.tickets.begin() + launches_);
    if (counted.intervals == 0 || walked < counted.intervals)
      throw WrongResult(
          fmt::format("the GPU walked through {} of {} intervals", walked, counted.intervals));

    // Which landings found no room depends on the order of the threads.
    if (counted.landings <= most_landings) context_.checksum += counted.checksum;

    std::vector<u64> offsets(counted.suspects);
    copy_bytes(offsets.data(), walks.suspects.indices, offsets.size() * sizeof(u64), stream());
    for (const u64 offset : offsets) suspects.push_back(frame.base + offset);
    return true;
  }

  Context& context_;
  u32 least_;
  u32 launches_ = 1;
  u64 piece_width_ = 0;
  WideRange wanted_{0, 0};
  Stream stream_;
  std::optional<ClassSieve> class_;
  DeviceBuffer<Interval> intervals_;
  DeviceBuffer<u64> offsets_;  // the landings, and then the suspects
  DeviceBuffer<Counters> counters_{1};
};

}  // namespace

SuspectSearch start_on_gpu(const Engine& engine, WideRange range, const SearchPlan& plan) {
  engine.gpu->select();  // before any stream is made
  const auto search = std::make_shared<GpuSearch>(*engine.gpu, range, plan);
  return {std::bind_front(&GpuSearch::find, search), search->piece_width()};
}

}  // namespace warpsieve::gaps
