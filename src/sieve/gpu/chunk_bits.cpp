#include "sieve/gpu/chunk_bits.hpp"

namespace warpsieve::gpu {
namespace {

u32* after_summary(const ChunkBits& chunk) {
  return reinterpret_cast<u32*>(chunk.room + sizeof(Summary));
}

u32 slice_count(const ChunkBits& chunk) { return divide_up(chunk.bits.size(), kSliceWords); }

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

DeviceFoldResult start_result(const ChunkBits& chunk, const Fold& fold) {
  const ResultShape shape = shape_of(fold, chunk.bits.range);
  zero_bytes(chunk.room, sizeof(Summary) + (shape.counters + shape.firsts) * sizeof(u32),
             chunk.stream);
  return {reinterpret_cast<Summary*>(chunk.room), after_summary(chunk),
          after_summary(chunk) + shape.counters};
}

}  // namespace

void download_bits(const ChunkBits& chunk, Downloader& downloader, const BitSink& sink) {
  const u64 words = downloader.staging_bytes() / sizeof(u64);
  const auto bits_of = [&](u64 piece) {
    const u64 start =
        piece == 0 ? chunk.bits.range.start : chunk.bits.origin() + piece * words * kWordWidth;
    return chunk.bits.within(first_words({start, chunk.bits.range.stop}, words));
  };
  downloader.download(
      divide_up(chunk.bits.size(), words),
      [&](u64 piece, void* /*room*/, StreamHandle /*stream*/) {
        const PrimeBits bits = bits_of(piece);
        return DeviceSpan<const u8>{reinterpret_cast<const u8*>(bits.words),
                                    bits.size() * sizeof(u64)};
      },
      [&](u64 piece, std::span<const u8> bytes) {
        sink({bits_of(piece).range, reinterpret_cast<const u64*>(bytes.data())});
      });
}

void queue_fold(const ChunkBits& chunk, const Fold& fold, const DeviceLimits& limits) {
  fold_bits(chunk.bits, fold, start_result(chunk, fold), limits, chunk.stream);
}

void queue_fold(const ChunkPlanes& chunk, const Fold& fold, const DeviceLimits& limits) {
  fold_planes(chunk.grid, chunk.planes, fold,
              start_result({{chunk.grid.range}, chunk.room, chunk.stream}, fold), limits,
              chunk.stream);
}

void download_fold(const ChunkBits& chunk, const Fold& fold, FoldResult& result) {
  const ResultShape shape = shape_of(fold, chunk.bits.range);
  result.range = chunk.bits.range;
  result.counters.resize(shape.counters);
  result.first_bit_complements.resize(shape.firsts);
  queue_copy(result.counters.data(), after_summary(chunk), shape.counters * sizeof(u32),
             chunk.stream);
  queue_copy(result.first_bit_complements.data(), after_summary(chunk) + shape.counters,
             shape.firsts * sizeof(u32), chunk.stream);
  copy_bytes(&result.summary, chunk.room, sizeof(Summary), chunk.stream);
}

void queue_selection(const ChunkBits& chunk, const Selector& selector, const DeviceLimits& limits) {
  queue_fold(chunk, FindEnds{}, limits);
  count_selected(chunk.bits, selector, after_summary(chunk), limits, chunk.stream);
}

void download_selection(const ChunkBits& chunk, const Selector& selector, Downloader& downloader,
                        const SelectionSink& sink) {
  FoldResult piece{chunk.bits.range};
  if (sink.needs_ends) download_fold(chunk, FindEnds{}, piece);
  sink.pieces(piece);
  const u32* starts = after_summary(chunk);
  downloader.download_slices(
      {starts, slice_count(chunk) + 1}, sizeof(u64),
      [&](u32 begin, u32 end, void* room, StreamHandle stream) {
        write_selected_slices(chunk.bits, selector, starts, begin, end, static_cast<u64*>(room),
                              stream);
      },
      [&](u64 /*piece*/, std::span<const u8> bytes) {
        sink.numbers({reinterpret_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64)});
      });
}

u32 selected_count(const ChunkBits& chunk) {
  u32 count = 0;
  copy_bytes(&count, after_summary(chunk) + slice_count(chunk), sizeof(count), chunk.stream);
  return count;
}

void write_selection(const ChunkBits& chunk, const Selector& selector, u64* numbers,
                     StreamHandle stream) {
  write_selected_slices(chunk.bits, selector, after_summary(chunk), 0, slice_count(chunk), numbers,
                        stream);
  synchronize(stream);  // the slot is about to be used again
}

}  // namespace warpsieve::gpu
