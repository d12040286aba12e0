#include "matches/reducer.hpp"

#include <utility>

#include "matches/matches.hpp"
#include "platform/threads.hpp"

namespace warpsieve {

AnyReducer::Share& HostReduction::share_of(u32 thread) {
  if (!shares_[thread]) shares_[thread] = reducer_.start(piece_);
  return *shares_[thread];
}

void HostReduction::add(const PrimeBits& bits) {
  const u32 skipped = bits.range.start / kWordWidth % kTaskWords;
  parallel_for_each(divide_up(skipped + bits.size(), kTaskWords), shares_.size(),
                    [&](u64 task, u32 thread) {
                      const auto begin = static_cast<u32>(task * kTaskWords);
                      share_of(thread).add(bits, std::max(begin, skipped) - skipped,
                                           std::min(begin + kTaskWords - skipped, bits.size()));
                    });
}

void HostReduction::add(std::span<const u64> list) {
  constexpr u64 kTaskMatches = 1U << 15;
  const u64 with_successor = kTaskMatches + (reducer_.needs_order ? 1 : 0);
  parallel_for_each(divide_up(list.size(), kTaskMatches), shares_.size(),
                    [&](u64 task, u32 thread) {
                      const std::span rest = list.subspan(task * kTaskMatches);
                      share_of(thread).add(rest.first(std::min<u64>(rest.size(), with_successor)));
                    });
}

void HostReduction::merge_into(files::Bytes& cells) {
  for (std::unique_ptr<AnyReducer::Share>& share : shares_) {
    if (share) std::exchange(share, {})->merge_into(cells.data());
  }
}

void HostReduction::finish(std::optional<Range> ends, std::function<PrimeBits(Range)> bits_of) {
  files::Bytes cells(reducer_.needs(piece_).bytes);
  merge_into(cells);
  reducer_.take({piece_, ends, std::move(bits_of)}, cells.data());
}

void Matches::reduce_lists(const Stretch& starts, const AnyReducer& reducer, u32 threads) {
  const auto on_host = [&](std::span<const u64> list) {
    const Range ends{list.front(), list.back()};
    HostReduction reduction(reducer, ends, threads);
    reduction.add(list);
    reduction.finish(ends);
  };
  for_each_piece(starts.range, within(reducer.limit), [&](Range piece) {
    list_starts({piece, starts.progress}, {on_host, {}, &reducer});
  });
}

}  // namespace warpsieve
