#include "sieve/cpu/block_marker.hpp"

#include <algorithm>

namespace warpsieve::cpu {
namespace {

// A cursor must make about this many marks in a segment to repay setting it up.
constexpr u32 kLeastDenseMarks = 64;
constexpr u32 kLeastMediumMarks = 8;

// Enough for the primes themselves. A pattern needs a cursor for each member, and so stops sooner.
std::size_t medium_room_for(const Tuning& tuning) { return tuning.medium_limit / 10; }

// Eight multiples of p span exactly p bytes, and their bits depend only on p % 8. A round starts at
// a multiple in bit 0.
template <u32 Residue, class Cursor>
void mark_rounds(std::vector<Cursor>& cursors, u8* bytes, int end) {
  for (Cursor& cursor : cursors) {
    const std::size_t prime = cursor.prime;
    const std::size_t eighth = prime / 8;
    u8* round = bytes + cursor.byte;
    for (; round < bytes + end; round += prime) {
#pragma GCC unroll 8
      for (u32 k = 0; k < 8; ++k) round[k * eighth + k * Residue / 8] |= 1U << k * Residue % 8;
    }
    cursor.byte = static_cast<int>(round - bytes);
  }
}

}  // namespace

BlockMarker::BlockMarker(const VectorPath& path, const Tuning& tuning)
    : mark_medium_(path.mark_medium), tuning_(tuning) {
  // Reserved here, because the sieve of all primes runs where nothing may throw.
  for (auto& cursors : dense_) cursors.reserve(tuning.dense_limit / 8 + 1);
  medium_.reserve(medium_room() + kMediumGroup);
}

u64 BlockMarker::bytes_needed(const Tuning& tuning) {
  return medium_room_for(tuning) * sizeof(MediumCursor);
}

u32 BlockMarker::margin_bytes(const Tuning& tuning) {
  return round_up(std::max(tuning.dense_limit, tuning.medium_limit / 8) + 8, kStripeBytes);
}

u32 BlockMarker::dense_limit(u32 length) const {
  return std::min(tuning_.dense_limit, length / kLeastDenseMarks);
}

u32 BlockMarker::medium_limit(u32 length) const {
  return std::min(tuning_.medium_limit, length / kLeastMediumMarks);
}

std::size_t BlockMarker::medium_room() const { return medium_room_for(tuning_); }

void BlockMarker::mark(u8* bytes, u32 length) {
  while (medium_.size() % kMediumGroup != 0) medium_.push_back(medium_.back());

  const u32 blocks = std::max((length / 8 + tuning_.block_bytes / 2) / tuning_.block_bytes, 1U);
  const u32 block_length = divide_up(length, blocks);
  for (u32 end = 0; end < length;) {
    end = std::min(length, end + block_length);
    const auto end_byte = static_cast<int>(divide_up(end, 8U));
    mark_rounds<1>(dense_[0], bytes, end_byte);
    mark_rounds<3>(dense_[1], bytes, end_byte);
    mark_rounds<5>(dense_[2], bytes, end_byte);
    mark_rounds<7>(dense_[3], bytes, end_byte);
    mark_medium_(medium_, bytes, end, end == length);
  }

  for (auto& cursors : dense_) cursors.clear();
  medium_.clear();
}

}  // namespace warpsieve::cpu
