#include "sieve/functions/gpu_marks.hpp"

#include <cmath>

#include "platform/files/bytes.hpp"

namespace warpsieve::functions {
namespace {

// A second route copies fewer primes from the pattern, and shares the others in other ways.
SieveJob job_for(const gpu::Context& context, SieveJob job) {
  if (!context.is_second_route) return job;
  job.tuning.pattern_bytes /= 64;
  job.tuning.marks_per_thread /= 2;
  job.tuning.wide_marks_per_thread *= 2;
  return job;
}

}  // namespace

DeviceMarks::DeviceMarks(gpu::Context& context, Function function, const SieveJob& job,
                         Beside beside)
    : limits_(context.limits),
      workspace_(context.workspace()),
      job_(job_for(context, job)),
      shape_(with_function(function, job.numbers.stop,
                           []<class F>() {
                             return Shape{F::kPowers, sizeof(typename F::Cell)};
                           })),
      length_(round_down(
          std::min(limits_.dynamic_shared_bytes(), job.tuning.segment_bytes) / shape_.cell_bytes,
          32U)),
      marks_(job_, shape_.powers, shape_.cell_bytes, job.tuning.gpu_visited_lengths * length_) {
  gpu::PrimeStore& store = workspace_->primes;
  const gpu::PrimeNeeds needs{marks_.root};
  const u32 classes = Grid{.stride = job.stride}.classes();
  const u64 hit_bytes = u64{classes} * (room_for(length_) * sizeof(Hit) + sizeof(u32));
  const u64 layer_bytes = hit_bytes + static_cast<u64>(beside.bytes_per_cell * classes * length_);
  const u64 fixed = store.bytes_for(needs) + marks_.bytes() + beside.bytes +
                    (u64{marks_.period.value} + 8) * shape_.cell_bytes +
                    gpu::Downloader::device_bytes_for(workspace_->staging_bytes);
  const u64 least = fixed + std::max(store.working_bytes_for(needs), layer_bytes);
  const u64 room = context.usable_bytes(least, workspace_->bytes()) - fixed;

  const auto timely = [&](u64 bytes) {
    return static_cast<u64>(static_cast<double>(bytes) * std::min(2 * limits_.speed(), 1.0));
  };
  const u64 all_rows = (job.numbers.stop - job.numbers.start) / job.stride + 1;
  const u64 layers = std::max<u64>(
      std::min({room / layer_bytes, timely(job.tuning.gpu_hit_bytes) / hit_bytes,
                divide_up(all_rows, length_),
                timely(job.tuning.chunk_bytes) / (u64{classes} * length_ * shape_.cell_bytes)}),
      1);
  most_rows_ = static_cast<u32>(layers * length_);
  spare_bytes_ = room - layers * layer_bytes;

  workspace_->free_slots();
  store.prepare(needs, stream_);
  with_function(function, job.numbers.stop, [&]<class F>() {
    pattern_ = {files::bytes_of(marks_.pattern<F>()), stream()};
  });
  primes_ = {marks_.primes, stream()};
  powers_ = {marks_.powers, stream()};
  hits_ = gpu::DeviceBuffer<Hit>(layers * classes * room_for(length_));
  counts_ = gpu::DeviceBuffer<u32>(layers * classes + 1);
}

u32 DeviceMarks::room_for(u32 length) const {
  const double usual = marks_.hits_per_cell() * length;
  return static_cast<u32>(job_.tuning.hit_room * (usual + 8 * std::sqrt(usual) + 64)) + 1;
}

SieveLaunch DeviceMarks::start_chunk(u64 first_row, u32 rows) {
  const Grid grid{first_row, rows, length_, job_.stride};
  const gpu::PrimeStore& store = workspace_->primes;
  HitLists lists{};
  // If a segment gets more hits than it has room for, all are listed again with that much.
  for (u32 needed = room_for(length_); needed != 0;) {
    if (const u64 size = u64{grid.segments()} * needed; size > hits_.size()) {
      hits_ = {};
      hits_ = gpu::DeviceBuffer<Hit>(size);
    }
    lists = {hits_.data(), counts_.data(), needed};
    counts_.zero(stream());
    list_hits(grid, marks_.reach, store.packed(), store.count_up_to(grid.root()), lists, limits_,
              stream());
    needed = counts_.read(grid.segments(), stream());
  }

  const u32 marks = shape_.cell_bytes < sizeof(u64) ? job_.tuning.marks_per_thread
                                                    : job_.tuning.wide_marks_per_thread;
  const auto tiers = [&](u64 most, auto count_up_to) {
    Tiers own{.all = count_up_to(most)};
    for (u32 tier = 0; tier < Tiers::kCount; ++tier)
      own.ends[tier] = count_up_to(std::min<u64>(most, length_ / marks / Tiers::members_in(tier)));
    return own;
  };
  const auto powers_up_to = [&](u64 limit) -> u32 {
    const auto value = [](const Power& power) { return power.modulus.value; };
    return std::ranges::upper_bound(marks_.powers, limit, {}, value) - marks_.powers.begin();
  };
  return {grid,
          limits_.threads_per_block,
          pattern_.data(),
          marks_.period,
          primes_.data(),
          tiers(grid.root(), [&](u64 limit) { return marks_.primes_up_to(limit); }),
          powers_.data(),
          tiers(grid.numbers().stop, powers_up_to),
          lists};
}

}  // namespace warpsieve::functions
