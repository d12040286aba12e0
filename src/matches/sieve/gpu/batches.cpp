// The pattern sieve on a GPU. A batch is one launch of the sieve, and one of each test that
// follows.
#include <numeric>
#include <utility>

#include "matches/sieve/gpu/device_sieve.hpp"

namespace warpsieve::patterns {
namespace {

using namespace gpu;

// The tables stay in the L1 cache that the shared memory leaves over, and each has a lane.
constexpr u32 kTableLimitPerMember = 26;
constexpr u32 kMostTableLimit = 160;
constexpr u32 kLongestPeriod = 350;

// What the kernels of one batch count.
struct BatchCounters {
  DeviceSieve::Counters sieve;
  std::array<u64, 1 + 2 * kMostMembers> sizes;  // of the survivors, and of each pass's list
  alignas(16) std::array<u8, 32> cells;         // of a reducer that takes the survivors
};

// A single segment must fit, however many survive it.
u64 list_capacity(const Plan& plan) {
  return std::max<u64>(plan.batch_survivors * 5 / 4, plan.longest_segment);
}

// Old contents are lost, and freed first.
template <class T>
void grow_to(DeviceBuffer<T>& buffer, u64 size) {
  if (buffer.size() >= size) return;
  buffer = {};
  buffer = DeviceBuffer<T>(size);
}

class GpuBatches final : public Batches {
 public:
  GpuBatches(Context& context, const SieveTables& tables, const Plan& plan,
             std::span<const u8> table)
      : context_(context),
        members_(tables.members),
        plan_(plan),
        capacity_(list_capacity(plan)),
        sieve_(context, tables, plan, 2 * (capacity_ + plan.chunk_matches) * sizeof(u64)),
        device_members_(tables.members, stream()) {
    if (!table.empty()) table_ = {table, stream()};
  }

  void start_chunk(const Goal& goal) override {
    context_.select();
    goal_ = goal;
    kept_size_ = 0;
    has_device_cells_ = false;
    if (goal.reducer != nullptr) needs_ = goal.reducer->needs(goal.piece);
    sieved_cells_.assign(goal.reducer != nullptr && needs_.takes_survivors ? needs_.bytes : 0, 0);
  }

  u64 sieve(const Batch& planned) override {
    context_.select();
    Batch batch = planned;
    if (sieve_.lists_roots(batch) && !sieve_.reach(batch.grid.chunk, batch.wanted)) {
      batch.depth = sieve_.visited_depth();
      batch.needs_tests = true;
    }
    const bool reduces_survivors = !sieved_cells_.empty() && !goal_.has_repeats &&
                                   !batch.needs_tests && batch.greatest_member <= kMaxU64;
    const bool collects =
        !reduces_survivors && (batch.needs_tests || goal_.keeps || goal_.reducer != nullptr);
    if (collects) grow_to(lists_, (batch.needs_tests ? 2 : 1) * capacity_);

    counters_.zero(stream());
    const PatternLaunch launch = sieve_.start(batch, &counters_.data()->sieve);
    if (collects) {
      collect_pattern_survivors(launch, list_after(0), stream());
    } else if (reduces_survivors) {
      DevicePiece piece = piece_for(goal_.piece, &counters_.data()->cells, {});
      piece.sieve = &launch;
      goal_.reducer->queue(piece);
    } else {
      count_pattern_survivors(launch, list_after(0).size, stream());
    }
    const u32 last_pass = batch.needs_tests ? queue_tests(batch) : 0;

    const BatchCounters counters = counters_.read(0, stream());
    if (!DeviceSieve::is_whole(launch, counters.sieve) ||
        (collects && counters.sizes.front() > capacity_))
      return sieve_halves(batch);
    context_.checksum +=
        std::accumulate(counters.sizes.begin(), counters.sizes.end(), counters.sieve.checksum);
    const DeviceSpan<const u64> found{list_after(last_pass).indices, counters.sizes[last_pass]};
    if (reduces_survivors) {
      goal_.reducer->merge(goal_.piece, sieved_cells_.data(), counters.cells.data());
    } else if (goal_.reducer != nullptr && found.size != 0) {
      if (!std::exchange(has_device_cells_, true)) clear_cells(needs_.bytes);
      goal_.reducer->queue(piece_for(goal_.piece, cells_.data(), found));
    } else if (goal_.keeps && found.size != 0) {
      keep(found);
    }
    return found.size;
  }

  void merge_into(files::Bytes& cells) override {
    const auto merge = [&](const files::Bytes& more) {
      goal_.reducer->merge(goal_.piece, cells.data(), more.data());
    };
    if (!sieved_cells_.empty()) merge(std::exchange(sieved_cells_, files::Bytes(needs_.bytes)));
    if (std::exchange(has_device_cells_, false)) merge(download_cells(needs_.bytes));
  }

  void pass_on(Range chunk, const ListSink& sink) override {
    context_.select();
    const DeviceSpan<u64> list{kept_.data(), kept_size_};
    grow_to(lists_, sort_scratch_words(list.size));
    sort_spread(list, chunk, goal_.numbering.first, goal_.numbering.step, lists_.data(),
                context_.limits, stream());
    synchronize(stream());
    if (sink.reducer != nullptr) {
      const Range ends{kept_.read(0, stream()), kept_.read(list.size - 1, stream())};
      const u64 bytes = sink.reducer->needs(ends).bytes;
      clear_cells(bytes);
      sink.reducer->queue(piece_for(ends, cells_.data(), {list.data, list.size}));
      sink.reducer->take({ends, ends}, download_cells(bytes).data());
    } else if (sink.on_device) {
      give_in_parts({list.data, list.size}, sink);
    } else {
      download(list, sink.on_host);
    }
  }

 private:
  StreamHandle stream() const { return sieve_.stream(); }

  DevicePiece piece_for(Range range, void* cells, DeviceSpan<const u64> list) const {
    return {.range = range,
            .limits = context_.limits,
            .cells = cells,
            .table = table_.data(),
            .chunk = {.stream = stream()},
            .list = list,
            .numbering = goal_.numbering,
            .members = {device_members_.data(), device_members_.size()}};
  }

  void clear_cells(u64 bytes) {
    grow_to(cells_, bytes);
    zero_bytes(cells_.data(), bytes, stream());
  }

  const files::Bytes& download_cells(u64 bytes) {
    downloaded_cells_.resize(bytes);
    copy_bytes(downloaded_cells_.data(), cells_.data(), bytes, stream());
    return downloaded_cells_;
  }

  void keep(DeviceSpan<const u64> found) {
    if (kept_size_ + found.size > kept_.size()) {
      DeviceBuffer<u64> larger(std::max(plan_.chunk_matches, kept_size_ + found.size) * 9 / 8);
      if (kept_size_ != 0)
        copy_bytes(larger.data(), kept_.data(), kept_size_ * sizeof(u64), stream());
      kept_ = std::move(larger);
    }
    queue_copy(kept_.data() + kept_size_, found.data, found.size * sizeof(u64), stream());
    kept_size_ += found.size;
  }

  // A plan whose lists are long has memory to spare for the downloader.
  void download(DeviceSpan<u64> list, const NumberSink& sink) {
    const u64 piece_size = context_.tuning.staging_bytes / sizeof(u64);
    if (list.size <= piece_size) {
      std::vector<u64> indices(list.size);
      copy_bytes(indices.data(), list.data, list.size * sizeof(u64), stream());
      return sink(indices);
    }
    const auto pack = [&](u64 piece, void* /*room*/, StreamHandle /*stream*/) {
      const u64 first = piece * piece_size;
      return DeviceSpan<const u8>{reinterpret_cast<const u8*>(list.data + first),
                                  std::min(piece_size, list.size - first) * sizeof(u64)};
    };
    sieve_.downloader().download(
        divide_up(list.size, piece_size), pack,
        [&](u64 /*piece*/, std::span<const u8> bytes) { sink(files::values_in<u64>(bytes)); });
  }

  // The passes read and write two lists in turn.
  IndexList list_after(u32 pass) const {
    return {lists_.data() + pass % 2 * capacity_, capacity_, &counters_.data()->sizes[pass]};
  }

  // Returns the number of passes.
  u32 queue_tests(const Batch& batch) {
    u32 pass = 0;
    for (const MemberTest test : {MemberTest::kStrong, MemberTest::kFinal}) {
      for (const Member member : members_) {
        keep_passers(test, member, batch.greatest_member, list_after(pass), list_after(pass + 1),
                     context_.limits, stream());
        ++pass;
      }
    }
    return pass;
  }

  // Roots are listed for a whole chunk, so there it is the chunk that is halved.
  u64 sieve_halves(const Batch& batch) {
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
      count += sieve(part);
    }
    return count;
  }

  Context& context_;
  const Members& members_;
  Plan plan_;
  u64 capacity_;
  DeviceSieve sieve_;
  DeviceBuffer<Member> device_members_;
  DeviceBuffer<u8> table_;
  DeviceBuffer<u64> lists_;
  DeviceBuffer<BatchCounters> counters_{1};

  Goal goal_;
  AnyReducer::Needs needs_{};
  DeviceBuffer<u8> cells_;
  bool has_device_cells_ = false;
  files::Bytes downloaded_cells_;
  files::Bytes sieved_cells_;  // of the batches whose survivors were reduced within the sieve
  DeviceBuffer<u64> kept_;
  u64 kept_size_ = 0;
};

Machine machine_of(const Context& context) {
  context.select();
  const u32 longest = longest_segment(Kernel::kMod2310Bits, context.limits);
  const u64 least_bytes = u64{2} * longest * sizeof(u64);
  return {.workers = context.limits.multiprocessors,
          .longest_segment = longest,
          .dense_limit = longest / context.tuning.medium_hits,
          .costs = kGpuCosts.at_speed(context.limits.multiprocessor_speed),
          .batch_seconds = kGpuBatchSeconds,
          .table_limit_per_member = kTableLimitPerMember,
          .most_table_limit = kMostTableLimit,
          .longest_period = kLongestPeriod,
          .least_bytes = least_bytes,
          .memory_cap = context.memory_cap,
          .usable_bytes = context.usable_bytes(least_bytes, context.kept_bytes()),
          .listed_segments = most_root_segments(context.limits),
          .speed = context.limits.multiprocessor_speed,
          .first_route = context.is_second_route
                             ? std::make_shared<Machine>(machine_of(*context.first_route))
                             : nullptr};
}

}  // namespace

Machine gpu_machine(const Engine& engine) { return machine_of(*engine.gpu); }

std::unique_ptr<Batches> start_on_gpu(const Engine& engine, const SieveTables& tables,
                                      const Plan& plan, std::span<const u8> table) {
  engine.gpu->select();  // before the stream is made
  return std::make_unique<GpuBatches>(*engine.gpu, tables, plan, table);
}

}  // namespace warpsieve::patterns
