// The linker leads host_tests' writes, syncs, links and renames through here.
#pragma once

#include "math/integers.hpp"

namespace warpsieve::test {

struct DiskFaults {
  u64 most_per_write = kMaxU64;
  u64 free_bytes = kMaxU64;
  bool fails_to_sync = false;
  bool is_primitive = false;  // with neither hard links nor RENAME_NOREPLACE
};

/// The disk has these faults while it lives.
class FaultyDisk {
 public:
  explicit FaultyDisk(DiskFaults faults);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();
};

}  // namespace warpsieve::test
