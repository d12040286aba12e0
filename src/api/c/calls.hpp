// What the functions of the C interface share.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "api/c/status.hpp"
#include "api/sieve_state.hpp"

struct warpsieve_sieve {  // NOLINT(readability-identifier-naming): C's
  warpsieve::Options options;
  warpsieve::Sieve sieve;
};

namespace warpsieve {

template <class Action>
int with(warpsieve_sieve* given, Action action) {
  return status_of([&] {
    std::optional<Sieve> own;
    action(given != nullptr ? given->sieve : own.emplace());
  });
}

template <class Result, class Ask>
int store(warpsieve_sieve* given, Result* result, Ask ask) {
  return with(given, [&](Sieve& sieve) {
    required(result);
    *result = ask(sieve);
  });
}

inline void cancel_unless_zero(int result) {
  if (result != 0) throw Cancelled();
}

// An array that warpsieve_free() releases.
template <class T>
class GrowingArray {
 public:
  explicit GrowingArray(std::size_t capacity) { reserve(capacity + 1); }

  void append(std::span<const T> more) {
    if (size_ + more.size() > capacity_) reserve(2 * (size_ + more.size()));
    std::ranges::copy(more, items_.get() + size_);
    size_ += more.size();
  }

  /// Returns its size.
  std::size_t release_to(T** array) {
    *array = items_.release();
    return size_;
  }

 private:
  void reserve(std::size_t capacity) {
    auto* const larger = static_cast<T*>(std::malloc(capacity * sizeof(T)));
    if (larger == nullptr) throw std::bad_alloc();
    std::copy_n(items_.get(), size_, larger);
    items_.reset(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<T, void (*)(void*)> items_{nullptr, warpsieve_free};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace warpsieve
