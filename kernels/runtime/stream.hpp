#pragma once

#include <memory>

struct CUstream_st;

namespace warpsieve::gpu {

/// A cudaStream_t, spelled so that host code needs no CUDA header.
using StreamHandle = CUstream_st*;

/// Owns a stream that runs beside all others.
class Stream {
 public:
  Stream();

  StreamHandle handle() const { return handle_.get(); }
  void synchronize() const;

 private:
  struct Destroy {
    void operator()(StreamHandle stream) const noexcept;
  };
  std::unique_ptr<CUstream_st, Destroy> handle_;
};

}  // namespace warpsieve::gpu
