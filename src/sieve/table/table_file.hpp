#pragma once

#include "platform/files/descriptor.hpp"
#include "sieve/table/format.hpp"

namespace warpsieve::tables {

/// A table on disk. All but its bits are checked when it is opened, and a block when it is read.
/// A fault throws DataError, which says whether the file is foreign, newer, truncated or altered.
class TableFile {
 public:
  explicit TableFile(const std::string& path);

  const std::string& name() const { return file_.name(); }
  const Header& header() const { return header_; }
  u64 primes() const { return trailer_.primes; }

  /// Tells this table from any other.
  u64 checksum() const { return trailer_.checksum; }

  /// The set bits of the blocks before this one.
  u64 count_before(u64 block) const;

  /// Reads `count` blocks from `first` on. The table's last block may be short.
  void read_blocks(u64 first, u64 count, u8* bytes, u32 threads) const;

 private:
  void read_header();
  void check_index();
  void read_exactly(u64 offset, std::span<u8> bytes) const;
  [[noreturn]] void refuse(const std::string& fault) const;

  files::Descriptor file_;
  Header header_;
  Trailer trailer_{};
};

}  // namespace warpsieve::tables
