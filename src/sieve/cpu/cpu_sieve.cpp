#include "sieve/cpu/cpu_sieve.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

#include "math/seed_primes.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/interleave.hpp"
#include "sieve/seed_bits.hpp"

namespace warpsieve::cpu {

CpuSieve::CpuSieve(Range range, const JobPlan& plan, std::shared_ptr<Workspace> workspace)
    : workspace_(std::move(workspace)), plan_(plan) {
  if (range.stop <= kSeedLimit) return;
  segments_ = workspace_->segments(plan.threads);
  primes_ = &workspace_->primes(plan.modulus, plan.visited_limit, plan.threads);
  residues_ = primes_->residues;
  std::erase_if(residues_, [&](u32 residue) { return residue % plan.stride != 1; });
  if (plan.uses_buckets()) {
    const auto& [path, tuning] = workspace_->settings();
    large_primes_.emplace(plan.bitmap_bytes, plan.threads, square_root(plan.sieving_limit), path,
                          tuning);
  } else {
    planes_ = workspace_->planes(plan.bitmap_bytes);
  }
  piece_ = workspace_->piece(plan.piece_words * sizeof(u64));
}

Range CpuSieve::next_chunk(Range remaining) const {
  return cpu::next_chunk(clear_of_sieving_primes(remaining), plan_);
}

Pending<u64> CpuSieve::count(Range chunk) {
  if (chunk.stop <= kSeedLimit) return [chunk] { return seed_primes(chunk).size(); };
  return [this, chunk] { return sieve_and_count(chunk); };
}

Pending<void> CpuSieve::bits(Range chunk, BitSink sink) {
  return [this, chunk, sink = std::move(sink)] {
    if (chunk.stop <= kSeedLimit) return give_seed_bits(chunk, sink);
    sieve_to_bits(chunk, sink);
  };
}

// Calls use(segment, where its words start among the grid's) for each segment, on any thread.
template <class Use>
void CpuSieve::sieve(const SegmentGrid& grid, Use use) {
  const u32 limit = std::min(square_root(grid.range.stop), plan_.sieving_limit);
  const bool has_large = large_primes_ && limit > plan_.visited_limit;
  if (has_large) large_primes_->mark(grid, {plan_.visited_limit + u64{1}, limit}, segments_);

  parallel_for_each(grid.segments(), plan_.threads, [&](u32 index, u32 thread) {
    Segment& segment = segments_[thread];
    const u64 first_word = u64{index} * grid.length / 64;
    segment.sieve(grid.progression(residues_[index / grid.layers], index % grid.layers), *primes_,
                  std::min(limit, plan_.visited_limit));
    if (has_large) segment.absorb(large_primes_->bitmap() + first_word);
    if (plan_.tests_survivors) segment.cross_off_composites();
    use(segment, first_word);
  });
}

u64 CpuSieve::sieve_and_count(Range chunk) {
  std::atomic<u64> total = 0;
  sieve(plan_grid(chunk, plan_, workspace_->settings().tuning),
        [&](const Segment& segment, u64 /*first_word*/) { total += segment.count_survivors(); });
  return total;
}

u64* CpuSieve::sieve_to_planes(const SegmentGrid& grid) {
  u64* const planes = large_primes_ ? large_primes_->bitmap() : planes_;
  sieve(grid, [&](const Segment& segment, u64 first_word) {
    segment.store_survivors({planes + first_word, grid.length / 64});
  });
  return planes;
}

void CpuSieve::planes(Range chunk, const std::function<void(const Planes&)>& sink) {
  const SegmentGrid grid = plan_grid(chunk, plan_, workspace_->settings().tuning);
  u64* const words = sieve_to_planes(grid);
  sink({grid, residues_, words});
  if (!large_primes_) return;
  parallel_for(grid.segments(), plan_.threads, [&](u64 index) {
    std::fill_n(words + index * grid.length / 64, grid.length / 64, 0);
  });
}

// The planes are interleaved a piece at a time.
void CpuSieve::sieve_to_bits(Range chunk, const BitSink& sink) {
  const SegmentGrid grid = plan_grid(chunk, plan_, workspace_->settings().tuning);
  u64* const planes = sieve_to_planes(grid);

  const u64 plane_bytes = grid.positions() / 64;
  for (std::optional<Range> rest = chunk; rest;) {
    const PrimeBits piece{first_words(*rest, plan_.piece_words), piece_};
    const u64 skipped = (piece.origin() - grid.base()) / kWordWidth;
    const u32 share = divide_up(piece.size(), plan_.threads);
    parallel_for(divide_up(piece.size(), share), plan_.threads, [&](u64 task) {
      const auto first = static_cast<u32>(task * share);
      const u32 size = std::min(share, piece.size() - first);
      std::array<u8*, 8> from{};
      for (u32 plane = 0; plane < 8; ++plane) {
        from[plane] = reinterpret_cast<u8*>(planes) + plane * plane_bytes + skipped + first;
      }
      interleave_planes(from, size, reinterpret_cast<u8*>(piece_ + first));
      for (u8* plane : from) {
        if (large_primes_) std::memset(plane, 0, size);
      }
    });
    sink(piece);
    rest = rest->after(piece.range);
  }
}

}  // namespace warpsieve::cpu
