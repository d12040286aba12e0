#include "platform/pages.hpp"

#include <sys/mman.h>

#include <new>

#include "platform/system.hpp"

namespace warpsieve {

Pages::Pages(u64 bytes) {
  if (bytes == 0) return;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  memory_ = {memory, Unmap{bytes}};
  if (bytes >= 4 * kMiB) system_calls::prefer_huge_pages(memory, bytes);
}

void Pages::Unmap::operator()(void* memory) const noexcept { munmap(memory, bytes); }

}  // namespace warpsieve
