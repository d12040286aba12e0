#pragma once

#include "platform/files/bytes.hpp"
#include "platform/pages.hpp"

namespace warpsieve {

/// Makes pieces of output on several threads, and gives them to a sink in order. While one thread
/// is in the sink, the others go on.
class OrderedOutput {
 public:
  /// Writes a piece to `room`, and returns its end. It must not throw.
  using Make = std::function<u8*(u64 piece, u8* room)>;

  OrderedOutput(u32 threads, u64 most_piece_bytes);

  void write(u64 pieces, const Make& make, const files::ByteSink& sink);

 private:
  std::vector<Pages> rooms_;
};

}  // namespace warpsieve
