#include "kernels/runtime/memory.hpp"

#include "kernels/runtime/check.hpp"

namespace warpsieve::gpu {

void* allocate_bytes(u64 bytes) {
  void* memory = nullptr;
  if (bytes != 0) check(cudaMalloc(&memory, bytes), "allocate memory");
  return memory;
}

void release_bytes(void* memory) noexcept { check_release(cudaFree(memory)); }

PinnedBuffer::PinnedBuffer(u64 bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pin host memory");
  memory_.reset(static_cast<u8*>(memory));
}

void PinnedBuffer::Release::operator()(u8* memory) const noexcept {
  check_release(cudaFreeHost(memory));
}

void zero_bytes(void* memory, u64 bytes, StreamHandle stream) {
  if (bytes != 0) check(cudaMemsetAsync(memory, 0, bytes, stream), "clear memory");
}

void queue_copy(void* to, const void* from, u64 bytes, StreamHandle stream) {
  if (bytes != 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
}

void copy_bytes(void* to, const void* from, u64 bytes, StreamHandle stream) {
  queue_copy(to, from, bytes, stream);
  synchronize(stream);
}

}  // namespace warpsieve::gpu
