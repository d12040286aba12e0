#include "sieve/table/table_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <vector>

#include "platform/files/checksum.hpp"
#include "platform/threads.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::tables {

using files::bytes_of;

TableFile::TableFile(const std::string& path) : file_(files::Descriptor::for_reading(path)) {
  struct stat status {};
  if (fstat(file_.number(), &status) != 0) files::throw_system_error("read", name());
  if (!S_ISREG(status.st_mode)) {
    throw RequestError(fmt::format("{} is not an ordinary file, as a table must be", name()));
  }
  read_header();
  if (const auto size = static_cast<u64>(status.st_size); size != header_.file_bytes()) {
    refuse(fmt::format("is {}: it has {} bytes, and should have {}",
                       size < header_.file_bytes() ? "truncated" : "altered", size,
                       header_.file_bytes()));
  }
  check_index();
}

void TableFile::refuse(const std::string& fault) const {
  throw DataError(
      fmt::format("{} {}\nCopy it again, or make it anew with 'warpsieve export'.", name(), fault));
}

void TableFile::read_exactly(u64 offset, std::span<u8> bytes) const {
  if (file_.read_at(offset, bytes) != bytes.size()) refuse("was truncated while it was being read");
}

void TableFile::read_header() {
  const u64 size = file_.read_at(0, bytes_of(&header_, 1));
  const bool has_magic = header_.magic == kMagic;  // bytes that were not read keep their defaults
  header_.magic = kMagic;
  const bool is_intact = size == sizeof(Header) && header_.checksum == header_.expected_checksum();
  if (!has_magic && !is_intact) {
    throw DataError(fmt::format(
        "{} is not a warpsieve table\nBits exported with --raw cannot be queried.", name()));
  }
  if (size < sizeof(Header)) refuse(fmt::format("is truncated: it has only {} bytes", size));
  if (!has_magic || !is_intact) refuse("is altered: its header does not match its checksum");
  if (header_.version > kFormatVersion) {
    throw DataError(fmt::format(
        "{} is newer than this program: it has format version {}, not {}\nUpgrade warpsieve.",
        name(), header_.version, kFormatVersion));
  }
  const bool has_layout = header_.layout == Layout::kMod30 || header_.layout == Layout::kMod6 ||
                          header_.layout == Layout::kOdd;
  if (header_.version == 0 || !has_layout || header_.range.start > header_.range.stop ||
      header_.block_bytes < 8 || header_.block_bytes > kMostBlockBytes) {
    refuse("is altered: its header makes no sense");
  }
}

void TableFile::check_index() {
  const u64 trailer_offset = header_.file_bytes() - sizeof(Trailer);
  read_exactly(trailer_offset, bytes_of(&trailer_, 1));
  files::RunningChecksum checksum;
  checksum.add(bytes_of(&header_, 1));
  const u64 padding_offset = sizeof(Header) + header_.bit_bytes();
  std::vector<u8> padding(header_.index_offset() - padding_offset);
  read_exactly(padding_offset, padding);
  checksum.add(padding);
  for (u64 page = 0; page * kPageEntries < header_.blocks(); ++page) {
    page_checksums_.push_back(read_page(page));
    checksum.add(bytes_of(page_));
  }
  checksum.add(bytes_of(&trailer_.primes, 1));
  if (checksum.value() != trailer_.checksum)
    refuse("is altered: its index does not match its checksum");
  if (primes() !=
      count_before(header_.blocks()) + count_primes_without_bits(header_.range, header_.layout)) {
    refuse("is altered: its count does not match its index");
  }
}

u64 TableFile::read_page(u64 page) {
  held_page_.reset();
  page_.resize(std::min(kPageEntries, header_.blocks() - page * kPageEntries));
  read_exactly(header_.index_offset() + page * kPageEntries * sizeof(IndexEntry),
               bytes_of(page_.data(), page_.size()));
  return files::checksum_of(bytes_of(page_));
}

IndexEntry TableFile::entry(u64 block) {
  const u64 page = block / kPageEntries;
  if (held_page_ != page && read_page(page) != page_checksums_[page])
    refuse("was altered while it was being read");
  held_page_ = page;
  return page_[block % kPageEntries];
}

u64 TableFile::count_before(u64 block) { return block == 0 ? 0 : entry(block - 1).running_count; }

void TableFile::read_blocks(u64 first, u64 count, u8* bytes, u32 threads) {
  const u64 size = header_.block_bytes;
  const std::span<u8> all(bytes, std::min(count * size, header_.bit_bytes() - first * size));
  read_exactly(sizeof(Header) + first * size, all);
  std::vector<IndexEntry> found(count);
  parallel_for(count, divide_up(kMiB, size), threads, [&](u64 block) {
    found[block] =
        summarise_block(all.subspan(block * size, std::min(size, all.size() - block * size)));
  });
  u64 running_count = count_before(first);
  for (u64 block = 0; block < count; ++block) {
    running_count += found[block].running_count;
    const IndexEntry stored = entry(first + block);
    if (found[block].checksum != stored.checksum || running_count != stored.running_count) {
      refuse(
          fmt::format("is altered: block {} does not match its checksum and count", first + block));
    }
  }
}

}  // namespace warpsieve::tables
