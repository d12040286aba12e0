#include "sieve/cpu/cpu_sieve.hpp"

#include <algorithm>
#include <atomic>

#include "math/seed_primes.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/interleave.hpp"
#include "sieve/seed_bits.hpp"

namespace warpsieve::cpu {
namespace {

// The offsets are those of the odd numbers.
BitmapLayout layout_of(const SegmentGrid& grid, std::span<const u16> residues) {
  BitmapLayout layout{.members = {{grid.base() + 1, 2}},
                      .plane_starts = std::vector(grid.modulus / 2, BitmapLayout::kNoPlane),
                      .offsets = divide_up(grid.range.stop - grid.base(), 2U),
                      .bits = grid.positions()};
  for (u32 plane = 0; plane < residues.size(); ++plane)
    layout.plane_starts[residues[plane] / 2] = plane * grid.layers * grid.length;
  return layout;
}

}  // namespace

CpuSieve::CpuSieve(Range range, const JobPlan& plan, std::shared_ptr<Workspace> workspace)
    : workspace_(std::move(workspace)), plan_(plan) {
  if (range.stop <= kSeedLimit) return;
  segments_ = workspace_->segments(plan.threads);
  primes_ = &workspace_->primes(plan.modulus, plan.visited_limit, plan.threads);
  if (plan.uses_buckets()) {
    const auto& [path, tuning] = workspace_->settings();
    large_primes_.emplace(kOddStride, plan.bitmap_bytes, plan.threads, path, tuning);
    planes_ = large_primes_->bitmap();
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
  if (has_large)
    large_primes_->mark(layout_of(grid, primes_->residues), {plan_.visited_limit + u64{1}, limit},
                        segments_);

  parallel_for_each(grid.segments(), plan_.threads, [&](u32 index, u32 thread) {
    Segment& segment = segments_[thread];
    const u64 first_word = u64{index} * grid.length / 64;
    segment.sieve(grid.progression(primes_->residues[index / grid.layers], index % grid.layers),
                  *primes_, std::min(limit, plan_.visited_limit));
    if (has_large) segment.absorb(large_primes_->bitmap(), 64 * first_word);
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

// The planes are interleaved a piece at a time.
void CpuSieve::sieve_to_bits(Range chunk, const BitSink& sink) {
  const SegmentGrid grid = plan_grid(chunk, plan_, workspace_->settings().tuning);
  sieve(grid, [&](const Segment& segment, u64 first_word) {
    segment.store_survivors({planes_ + first_word, grid.length / 64});
  });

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
        from[plane] = reinterpret_cast<u8*>(planes_) + plane * plane_bytes + skipped + first;
      }
      interleave_planes(from, size, reinterpret_cast<u8*>(piece_ + first));
    });
    sink(piece);
    rest = rest->after(piece.range);
  }
}

}  // namespace warpsieve::cpu
