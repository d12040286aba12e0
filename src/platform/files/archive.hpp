#pragma once

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "math/range.hpp"
#include "platform/files/bytes.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::files {

/// Turns values into bytes, or bytes into values, so that one list of fields serves both ways.
/// A number takes eight bytes, and a sequence starts with its length. A struct lists its fields in
/// `keep(Archive&)`. Checkpoints store these bytes, so such a list is part of their format.
class Archive {
 public:
  template <class T>
  static Bytes pack(T& value) {
    Archive archive;
    archive(value);
    return std::move(archive.packed_);
  }

  /// Throws DataError unless the bytes are exactly one value.
  template <class T>
  static T unpack(std::span<const u8> bytes) {
    Archive archive;
    archive.is_loading_ = true;
    archive.unread_ = bytes;
    T value{};
    archive(value);
    if (!archive.unread_.empty()) refuse();
    return value;
  }

  template <class... Values>
  void operator()(Values&... values) {
    (visit(values), ...);
  }

 private:
  [[noreturn]] static void refuse() { throw DataError("the stored values make no sense"); }

  void transfer(std::span<u8> bytes) {
    if (bytes.empty()) return;
    if (is_loading_) {
      if (bytes.size() > unread_.size()) refuse();
      std::memcpy(bytes.data(), unread_.data(), bytes.size());
      unread_ = unread_.subspan(bytes.size());
    } else {
      packed_.insert(packed_.end(), bytes.begin(), bytes.end());
    }
  }

  void visit(u128& number) { transfer(bytes_of(&number, 1)); }
  void visit(Range& range) { (*this)(range.start, range.stop); }

  template <class T>
  void visit(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      auto number = static_cast<u64>(value);
      transfer(bytes_of(&number, 1));
      value = static_cast<T>(number);
    } else if constexpr (requires { value.resize(0); }) {
      visit_sequence(value);
    } else {
      value.keep(*this);
    }
  }

  template <class Sequence>
  void visit_sequence(Sequence& items) {
    using Item = typename Sequence::value_type;
    u64 size = items.size();
    visit(size);
    if (is_loading_ && size > unread_.size() / std::min(sizeof(Item), sizeof(u64))) refuse();
    items.resize(size);
    if constexpr (std::is_scalar_v<Item>) {
      transfer(bytes_of(items.data(), size));
    } else {
      for (Item& item : items) visit(item);
    }
  }

  bool is_loading_ = false;
  Bytes packed_;
  std::span<const u8> unread_;
};

}  // namespace warpsieve::files
