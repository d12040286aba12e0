#include "platform/ordered_output.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

namespace warpsieve {

OrderedOutput::OrderedOutput(u32 threads, u64 most_piece_bytes, TextSink sink)
    : sink_(std::move(sink)) {
  for (u32 thread = 0; thread < threads; ++thread) rooms_.emplace_back(most_piece_bytes);
}

void OrderedOutput::write(u64 pieces, const Make& make) {
  std::exception_ptr failure;  // an exception must not leave a parallel region
  std::atomic<bool> failed = false;
#pragma omp parallel for ordered schedule(static, 1) num_threads(rooms_.size()) if (pieces > 1)
  for (u64 piece = 0; piece < pieces; ++piece) {
    char* const room = rooms_[omp_get_thread_num()].data<char>();
    char* const end = failed ? room : make(piece, room);
#pragma omp ordered
    {
      try {
        if (!failed) sink_({room, end});
      } catch (...) {
        failure = std::current_exception();
        failed = true;
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace warpsieve
