#pragma once

#include <memory>

#include "math/integers.hpp"

namespace warpsieve {

/// Zeroed memory straight from the system, in huge pages if it is large. A page costs nothing
/// until it is touched.
class Pages {
 public:
  Pages() = default;
  explicit Pages(u64 bytes);

  template <class T = u8>
  T* data() const {
    return static_cast<T*>(memory_.get());
  }

 private:
  struct Unmap {
    u64 bytes;
    void operator()(void* memory) const noexcept;
  };
  std::unique_ptr<void, Unmap> memory_;
};

}  // namespace warpsieve
