#pragma once

#include <vector>

#include "math/folds/fold_result.hpp"
#include "platform/pages.hpp"

namespace warpsieve {

/// Makes pieces of text on several threads, and gives them to a sink in order. While one thread is
/// in the sink, the others go on.
class OrderedOutput {
 public:
  /// Writes a piece to `room`, and returns its end. It must not throw.
  using Make = std::function<char*(u64 piece, char* room)>;

  OrderedOutput(u32 threads, u64 most_piece_bytes, TextSink sink);

  void write(u64 pieces, const Make& make);

 private:
  std::vector<Pages> rooms_;
  TextSink sink_;
};

}  // namespace warpsieve
