#pragma once

#include "kernels/block/block.cuh"
#include "kernels/scatter/tiles.hpp"

namespace warpsieve::gpu {

/// A stretch of a bitset, marked in shared memory and then merged into the real one.
/// It takes `size` bits rounded up to 128, and kSpareBytes.
class BitWindow {
 public:
  /// `first` is a multiple of 32. The whole block opens a window, and closes it.
  __device__ BitWindow(u32* shared, u32 first, u32 size)
      : words_(shared),
        first_(first),
        size_(size),
        spare_(round_up(size, 128U) + 32 * lane_index()) {
    block_clear(words_, round_up(size, 128U) / 8);
    __syncthreads();
  }

  /// Any offset may be given. Those outside the window go to this lane's spare word.
  __device__ void mark(u32 offset) const {
    offset = offset < size_ ? offset : spare_;
    atomicOr(words_ + offset / 32, 1U << offset % 32);
  }

  __device__ void close(u32* bitset) const {
    __syncthreads();
    for (u32 word = threadIdx.x; word < divide_up(size_, 32U); word += blockDim.x) {
      if (words_[word] != 0) atomicOr(bitset + first_ / 32 + word, words_[word]);
    }
    __syncthreads();
  }

 private:
  u32* words_;
  u32 first_;
  u32 size_;
  u32 spare_;
};

}  // namespace warpsieve::gpu
