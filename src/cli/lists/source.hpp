#pragma once

#include <functional>
#include <optional>
#include <string>

#include "math/folds/fold_result.hpp"
#include "platform/files/descriptor.hpp"

namespace warpsieve::lists {

/// A file that can be looked into before it is read, even if it is a pipe.
class Source {
 public:
  static constexpr u64 kBufferBytes = kMiB;

  explicit Source(const std::string& path) : file_(files::Descriptor::for_reading(path)) {
    refill();
  }

  const std::string& name() const { return file_.name(); }

  /// The next kBufferBytes, or all that are left.
  std::string_view ahead() const { return buffer_; }

  void skip(u64 bytes) {
    buffer_.erase(0, bytes);
    refill();
  }

 private:
  void refill() {
    if (ended_) return;  // a terminal would wait again
    const u64 kept = buffer_.size();
    buffer_.resize(kBufferBytes);
    buffer_.resize(kept + file_.read(files::bytes_of(&buffer_[kept], kBufferBytes - kept)));
    ended_ = buffer_.size() < kBufferBytes;
  }

  files::Descriptor file_;
  std::string buffer_;
  bool ended_ = false;
};

}  // namespace warpsieve::lists
