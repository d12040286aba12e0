#include "platform/ordered_output.hpp"

#include "platform/threads.hpp"

namespace warpsieve {

OrderedOutput::OrderedOutput(u32 threads, u64 most_piece_bytes) {
  for (u32 thread = 0; thread < threads; ++thread) rooms_.emplace_back(most_piece_bytes);
}

void OrderedOutput::write(u64 pieces, const Make& make, const files::ByteSink& sink) {
  std::atomic<u64> next = 0;
  std::atomic<u64> written = 0;
  WaitingRoom turn;
  const auto give_turn = [&](u64 piece) {
    written = piece;
    turn.notify();
  };
  const Heartbeat silence;  // whose callback could meet the sink's on another thread
  repeat_in_parallel(static_cast<u32>(std::min<u64>(rooms_.size(), pieces)), [&](u32 thread) {
    const u64 piece = next++;
    if (piece >= pieces) return false;
    u8* const room = rooms_[thread].data();
    u8* const end = make(piece, room);
    turn.wait_until([&] { return written >= piece; });
    if (written != piece) return false;  // the sink has failed
    try {
      sink({room, end});
    } catch (...) {
      give_turn(pieces);
      throw;
    }
    give_turn(piece + 1);
    return true;
  });
}

}  // namespace warpsieve
