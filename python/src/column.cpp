#include "python/src/column.hpp"

#include <unistd.h>

#include "api/request.hpp"
#include "platform/system.hpp"

namespace warpsieve::python {

u64* Column::release() {
  reallocate(used_);
  return words_.release();
}

void Column::widen() {
  Column wide(kMaxU128, static_cast<double>(capacity_));
  for (const u64 number : std::span(words_.get(), used_)) wide.add(number);
  *this = std::move(wide);
}

void Column::reserve(std::size_t words) {
  require_free_bytes(static_cast<double>(words - used_) * sizeof(u64));
  reallocate(words);
  if (words * sizeof(u64) < 4 * kMiB) return;
  // Huge pages save most of the time that filling an array takes.
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(words_.get()) % sysconf(_SC_PAGESIZE);
  system_calls::prefer_huge_pages(reinterpret_cast<u8*>(words_.get()) - offset,
                                  offset + words * sizeof(u64));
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
