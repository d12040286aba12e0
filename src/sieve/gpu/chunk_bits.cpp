#include "sieve/gpu/chunk_bits.hpp"

namespace warpsieve::gpu {
namespace {

u32* after_summary(const ChunkBits& slot) {
  return reinterpret_cast<u32*>(slot.room + sizeof(Summary));
}

struct ResultShape {
  u64 counters;
  u64 firsts;
};

ResultShape shape_of(const Fold& fold, Range range) {
  const auto shape = [&](const auto& kind) {
    return ResultShape{kind.counters(range), kind.kNotesFirsts ? kind.counters(range) : 0};
  };
  return std::visit(shape, fold);
}

}  // namespace

void download_bits(const ChunkBits& slot, Downloader& downloader, const BitSink& sink) {
  const u64 words = downloader.staging_bytes() / sizeof(u64);
  const auto bits_of = [&](u64 piece) {
    const u64 start =
        piece == 0 ? slot.bits.range.start : slot.bits.origin() + piece * words * kWordWidth;
    return slot.bits.within(first_words({start, slot.bits.range.stop}, words));
  };
  downloader.download(
      divide_up(slot.bits.size(), words),
      [&](u64 piece, void* /*room*/, StreamHandle /*stream*/) {
        const PrimeBits bits = bits_of(piece);
        return DeviceSpan<const u8>{reinterpret_cast<const u8*>(bits.words),
                                    bits.size() * sizeof(u64)};
      },
      [&](u64 piece, std::span<const u8> bytes) {
        sink({bits_of(piece).range, reinterpret_cast<const u64*>(bytes.data())});
      });
}

void queue_fold(const ChunkBits& slot, const Fold& fold, const DeviceLimits& limits) {
  const ResultShape shape = shape_of(fold, slot.bits.range);
  zero_bytes(slot.room, sizeof(Summary) + (shape.counters + shape.firsts) * sizeof(u32),
             slot.stream);
  fold_bits(slot.bits, fold,
            {reinterpret_cast<Summary*>(slot.room), after_summary(slot),
             after_summary(slot) + shape.counters},
            limits, slot.stream);
}

void download_fold(const ChunkBits& slot, const Fold& fold, const FoldSink& sink) {
  const ResultShape shape = shape_of(fold, slot.bits.range);
  FoldResult result{
      slot.bits.range, {}, std::vector<u32>(shape.counters), std::vector<u32>(shape.firsts)};
  queue_copy(result.counters.data(), after_summary(slot), shape.counters * sizeof(u32),
             slot.stream);
  queue_copy(result.first_bit_complements.data(), after_summary(slot) + shape.counters,
             shape.firsts * sizeof(u32), slot.stream);
  copy_bytes(&result.summary, slot.room, sizeof(Summary), slot.stream);
  sink(result);
}

void queue_selection(const ChunkBits& slot, const Selector& selector, const DeviceLimits& limits) {
  queue_fold(slot, FindEnds{}, limits);
  count_selected(slot.bits, selector, after_summary(slot), limits, slot.stream);
}

void download_selection(const ChunkBits& slot, const Selector& selector, Downloader& downloader,
                        const SelectionSink& sink) {
  sink.needs_ends ? download_fold(slot, FindEnds{}, sink.pieces) : sink.pieces({slot.bits.range});
  const u32* starts = after_summary(slot);
  downloader.download_slices(
      {starts, divide_up(slot.bits.size(), kSliceWords) + 1}, sizeof(u64),
      [&](u32 begin, u32 end, void* room, StreamHandle stream) {
        write_selected_slices(slot.bits, selector, starts, begin, end, static_cast<u64*>(room),
                              stream);
      },
      [&](u64 /*piece*/, std::span<const u8> bytes) {
        sink.numbers({reinterpret_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64)});
      });
}

void append_selection(const ChunkBits& slot, const Selector& selector, DeviceList& list) {
  const u32 slices = divide_up(slot.bits.size(), kSliceWords);
  u32 count = 0;
  copy_bytes(&count, after_summary(slot) + slices, sizeof(count), slot.stream);
  write_selected_slices(slot.bits, selector, after_summary(slot), 0, slices, list.grow(count),
                        list.stream);
  synchronize(list.stream);  // the slot is about to be used again
}

}  // namespace warpsieve::gpu
