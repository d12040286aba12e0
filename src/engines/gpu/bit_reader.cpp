#include "engines/gpu/bit_reader.hpp"

namespace warpsieve::gpu {
namespace {

u32* after_summary(const LaneBits& lane) {
  return reinterpret_cast<u32*>(lane.room + sizeof(Summary));
}

struct TallyShape {
  u64 counters;
  u64 firsts;
};

TallyShape shape_of(const Fold& fold, Range range) {
  const auto shape = [&](const auto& kind) {
    return TallyShape{kind.counters(range), kind.kNotesFirsts ? kind.counters(range) : 0};
  };
  return std::visit(shape, fold);
}

}  // namespace

void deliver_bits(const LaneBits& lane, Courier& courier, const BitSink& sink) {
  const u64 words = courier.parcel_bytes() / sizeof(u64);
  const auto piece = [&](u64 parcel) {
    const u64 start =
        parcel == 0 ? lane.bits.range.start : lane.bits.origin() + parcel * words * kWordWidth;
    return lane.bits.within(first_words({start, lane.bits.range.stop}, words));
  };
  courier.deliver(
      divide_up(lane.bits.size(), words),
      [&](u64 parcel, void* /*room*/, StreamHandle /*stream*/) {
        const PrimeBits bits = piece(parcel);
        return DeviceSpan<const u8>{reinterpret_cast<const u8*>(bits.words),
                                    bits.size() * sizeof(u64)};
      },
      [&](u64 parcel, std::span<const u8> bytes) {
        sink({piece(parcel).range, reinterpret_cast<const u64*>(bytes.data())});
      });
}

void queue_fold(const LaneBits& lane, const Fold& fold, const DeviceLimits& limits) {
  const TallyShape shape = shape_of(fold, lane.bits.range);
  zero_bytes(lane.room, sizeof(Summary) + (shape.counters + shape.firsts) * sizeof(u32),
             lane.stream);
  fold_bits(lane.bits, fold,
            {reinterpret_cast<Summary*>(lane.room), after_summary(lane),
             after_summary(lane) + shape.counters},
            limits, lane.stream);
}

void deliver_fold(const LaneBits& lane, const Fold& fold, const TallySink& sink) {
  const TallyShape shape = shape_of(fold, lane.bits.range);
  Tally tally{
      lane.bits.range, {}, std::vector<u32>(shape.counters), std::vector<u32>(shape.firsts)};
  queue_copy(tally.counters.data(), after_summary(lane), shape.counters * sizeof(u32), lane.stream);
  queue_copy(tally.first_bit_complements.data(), after_summary(lane) + shape.counters,
             shape.firsts * sizeof(u32), lane.stream);
  copy_bytes(&tally.summary, lane.room, sizeof(Summary), lane.stream);
  sink(tally);
}

void queue_pick(const LaneBits& lane, const Pick& pick, const DeviceLimits& limits) {
  queue_fold(lane, FindEnds{}, limits);
  count_picks(lane.bits, pick, after_summary(lane), limits, lane.stream);
}

void deliver_pick(const LaneBits& lane, const Pick& pick, Courier& courier, const PickSink& sink) {
  sink.needs_ends ? deliver_fold(lane, FindEnds{}, sink.pieces) : sink.pieces({lane.bits.range});
  const u32* starts = after_summary(lane);
  courier.deliver_slices(
      {starts, divide_up(lane.bits.size(), kSliceWords) + 1}, sizeof(u64),
      [&](u32 begin, u32 end, void* room, StreamHandle stream) {
        write_picks(lane.bits, pick, starts, begin, end, static_cast<u64*>(room), stream);
      },
      [&](u64 /*parcel*/, std::span<const u8> bytes) {
        sink.numbers({reinterpret_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64)});
      });
}

void append_pick(const LaneBits& lane, const Pick& pick, DeviceList& list) {
  const u32 slices = divide_up(lane.bits.size(), kSliceWords);
  u32 count = 0;
  copy_bytes(&count, after_summary(lane) + slices, sizeof(count), lane.stream);
  write_picks(lane.bits, pick, after_summary(lane), 0, slices, list.grow(count), list.stream);
  synchronize(list.stream);  // the lane is about to be used again
}

}  // namespace warpsieve::gpu
