#include "tables/format.hpp"

#include <xxhash.h>

#include <cstring>
#include <new>

#include "system/popcount_clones.hpp"

namespace warpsieve::tables {
namespace {

WARPSIEVE_POPCOUNT_CLONES u64 count_bits(std::span<const u8> bytes) {
  u64 count = 0;
  const u64 whole = round_down(bytes.size(), sizeof(u64));
  for (u64 first = 0; first < whole; first += sizeof(u64)) {
    u64 word = 0;
    std::memcpy(&word, &bytes[first], sizeof(word));
    count += count_ones(word);
  }
  for (const u8 byte : bytes.subspan(whole)) count += count_ones(byte);
  return count;
}

XXH3_state_t* as_state(const std::shared_ptr<void>& state) {
  return static_cast<XXH3_state_t*>(state.get());
}

}  // namespace

u64 Header::index_offset() const { return sizeof(Header) + round_up(bit_bytes(), 8U); }

u64 Header::file_bytes() const {
  return index_offset() + blocks() * sizeof(IndexEntry) + sizeof(Trailer);
}

u64 Header::expected_checksum() const {
  return XXH3_64bits(this, sizeof(Header) - sizeof(checksum));
}

IndexEntry summarise_block(std::span<const u8> bytes) {
  return {count_bits(bytes), XXH3_64bits(bytes.data(), bytes.size())};
}

RunningChecksum::RunningChecksum() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(as_state(state_));
}

void RunningChecksum::add(std::span<const u8> bytes) {
  XXH3_64bits_update(as_state(state_), bytes.data(), bytes.size());
}

u64 RunningChecksum::value() const { return XXH3_64bits_digest(as_state(state_)); }

}  // namespace warpsieve::tables
