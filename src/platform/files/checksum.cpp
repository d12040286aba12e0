#include "platform/files/checksum.hpp"

#include <xxhash.h>

#include <new>

namespace warpsieve::files {
namespace {

XXH3_state_t* as_state(const std::shared_ptr<void>& state) {
  return static_cast<XXH3_state_t*>(state.get());
}

}  // namespace

u64 checksum_of(std::span<const u8> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

RunningChecksum::RunningChecksum() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(as_state(state_));
}

void RunningChecksum::add(std::span<const u8> bytes) {
  XXH3_64bits_update(as_state(state_), bytes.data(), bytes.size());
}

u64 RunningChecksum::value() const { return XXH3_64bits_digest(as_state(state_)); }

}  // namespace warpsieve::files
