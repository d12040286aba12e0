// Values seen as the bytes that they are, and back.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::files {

using Bytes = std::vector<u8>;
using ByteSink = std::function<void(std::span<const u8>)>;

template <class T>
std::span<u8> bytes_of(T* values, u64 count) {
  return {reinterpret_cast<u8*>(values), count * sizeof(T)};
}

template <class T>
std::span<const u8> bytes_of(const T* values, u64 count) {
  return {reinterpret_cast<const u8*>(values), count * sizeof(T)};
}

/// For a string, a vector or a span.
template <class Sequence>
std::span<const u8> bytes_of(const Sequence& values) {
  return bytes_of(values.data(), values.size());
}

inline std::string_view text_in(std::span<const u8> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The bytes must have been such values, in memory that is aligned for them.
template <class T>
std::span<const T> values_in(std::span<const u8> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace warpsieve::files
