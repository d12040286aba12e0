#include "platform/ordered_output.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

#include "platform/threads.hpp"

namespace warpsieve {

OrderedOutput::OrderedOutput(u32 threads, u64 most_piece_bytes) {
  for (u32 thread = 0; thread < threads; ++thread) rooms_.emplace_back(most_piece_bytes);
}

void OrderedOutput::write(u64 pieces, const Make& make, const files::ByteSink& sink) {
  std::exception_ptr failure;  // an exception must not leave a parallel region
  std::atomic<bool> failed = false;
#pragma omp parallel for ordered schedule(static, 1) \
    num_threads(team_size(rooms_.size(), pieces > 1))
  for (u64 piece = 0; piece < pieces; ++piece) {
    u8* const room = rooms_[omp_get_thread_num()].data();
    u8* const end = failed ? room : make(piece, room);
#pragma omp ordered
    {
      try {
        if (!failed) sink({room, end});
      } catch (...) {
        failure = std::current_exception();
        failed = true;
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace warpsieve
