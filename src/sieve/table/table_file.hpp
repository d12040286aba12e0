#pragma once

#include <optional>
#include <vector>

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
  u64 count_before(u64 block);

  /// Reads `count` blocks from `first` on. The table's last block may be short.
  void read_blocks(u64 first, u64 count, u8* bytes, u32 threads);

 private:
  static constexpr u64 kPageEntries = 1024;

  void read_header();
  void check_index();
  /// Reads a page of the index into `page_`, and returns its checksum.
  u64 read_page(u64 page);
  IndexEntry entry(u64 block);
  void read_exactly(u64 offset, std::span<u8> bytes) const;
  [[noreturn]] void refuse(const std::string& fault) const;

  files::Descriptor file_;
  Header header_;
  Trailer trailer_{};

  // The index can be too large to hold, and the file can change after it was checked. So each page
  // of the index is compared with the checksum that it had when the file was opened.
  std::vector<u64> page_checksums_;
  std::optional<u64> held_page_;
  std::vector<IndexEntry> page_;
};

}  // namespace warpsieve::tables
