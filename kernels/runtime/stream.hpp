#pragma once

#include <memory>

#include "warpsieve/device.hpp"

namespace warpsieve::gpu {

using StreamHandle = CudaStream;

void synchronize(StreamHandle stream);

/// Owns a stream that runs beside all others.
class Stream {
 public:
  Stream();

  StreamHandle handle() const { return handle_.get(); }
  void synchronize() const { gpu::synchronize(handle()); }

 private:
  struct Destroy {
    void operator()(StreamHandle stream) const noexcept;
  };
  std::unique_ptr<CUstream_st, Destroy> handle_;
};

}  // namespace warpsieve::gpu
