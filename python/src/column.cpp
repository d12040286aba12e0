#include "python/src/column.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "platform/memory.hpp"

namespace warpsieve::python {

void require_free_bytes(double bytes) {
  // Asking the system takes longer than filling a short array.
  if (bytes < 16 * kMiB) return;
  if (const u64 free = free_host_bytes(); bytes > static_cast<double>(free)) {
    throw TooLarge(fmt::format(
        "the result needs about {:.0f} MiB, and {} MiB are free; take the range in parts",
        bytes / kMiB, free / kMiB));
  }
}

void Column::append(std::span<const u64> numbers) {
  std::ranges::copy(numbers, grow(numbers.size()));
}

u64* Column::release() {
  reallocate(used_);
  return words_.release();
}

void Column::reserve(std::size_t words) {
  require_free_bytes(static_cast<double>(words - used_) * sizeof(u64));
  reallocate(words);
  if (words * sizeof(u64) < 4 * kMiB) return;
  // Huge pages save most of the time that filling an array takes. This is only a hint.
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(words_.get()) % getpagesize();
  madvise(reinterpret_cast<u8*>(words_.get()) - offset, offset + words * sizeof(u64),
          MADV_HUGEPAGE);
}

// A large block is moved by its pages, and is not copied.
void Column::reallocate(std::size_t words) {
  u64* const before = words_.release();
  auto* const after = static_cast<u64*>(std::realloc(before, (words + 1) * sizeof(u64)));
  words_.reset(after != nullptr ? after : before);
  if (after == nullptr) throw std::bad_alloc();
  capacity_ = words;
}

Table::Table(std::initializer_list<u128> greatest, double rows) {
  double bytes = 0;
  for (const u128 bound : greatest) bytes += rows * (bound > kMaxU64 ? 16 : 8);
  require_free_bytes(bytes);
  for (const u128 bound : greatest) columns.emplace_back(bound, rows);
}

}  // namespace warpsieve::python
