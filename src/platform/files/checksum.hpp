// XXH3 with 64 bits, the checksum of all our files.
#pragma once

#include <memory>

#include "platform/files/bytes.hpp"

namespace warpsieve::files {

u64 checksum_of(std::span<const u8> bytes);

/// The same for bytes that come in pieces.
class RunningChecksum {
 public:
  RunningChecksum();

  void add(std::span<const u8> bytes);
  u64 value() const;

 private:
  std::shared_ptr<void> state_;
};

}  // namespace warpsieve::files
