#pragma once

#include "matches/windows.hpp"
#include "platform/ordered_output.hpp"

namespace warpsieve {

/// Writes matches as decimal lines, such as "11", or "(11, 13)" if they have several members.
class NumberLines {
 public:
  NumberLines(const Window& window, u32 threads);

  void write(std::span<const u64> indices, const files::ByteSink& sink);

 private:
  MemberTable members_;
  char* (*write_lines_)(const MemberTable&, std::span<const u64> indices, char* out);
  u64 most_in_piece_;
  u32 threads_;
  OrderedOutput text_;
};

}  // namespace warpsieve
