#include "kernels/runtime/stream.hpp"

#include "kernels/runtime/check.hpp"

namespace warpsieve::gpu {

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  handle_.reset(stream);
}

void synchronize(StreamHandle stream) { check(cudaStreamSynchronize(stream), "finish its work"); }

void Stream::Destroy::operator()(StreamHandle stream) const noexcept {
  check_release(cudaStreamDestroy(stream));
}

}  // namespace warpsieve::gpu
