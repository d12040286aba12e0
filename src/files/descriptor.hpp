#pragma once

#include <span>
#include <string>

#include "math/integers.hpp"

namespace warpsieve::files {

/// Throws MachineError: "cannot <action> <name>: <what errno says>".
[[noreturn]] void throw_system_error(const std::string& action, const std::string& name);

/// Owns an open file. Each failure is thrown with the file's name.
class Descriptor {
 public:
  /// `number` is the result of the call that opened it.
  Descriptor(int number, std::string name);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  /// "-" is standard input.
  static Descriptor for_reading(const std::string& path);

  int number() const { return number_; }
  const std::string& name() const { return name_; }

  /// Each fills `bytes`, unless the file ends first, and returns how many it read.
  u64 read(std::span<u8> bytes) const;
  u64 read_at(u64 offset, std::span<u8> bytes) const;

  void write(std::span<const u8> bytes) const;

 private:
  int number_;
  std::string name_;
};

template <class T>
std::span<u8> bytes_of(T* values, u64 count) {
  return {reinterpret_cast<u8*>(values), count * sizeof(T)};
}

template <class T>
std::span<const u8> bytes_of(const T* values, u64 count) {
  return {reinterpret_cast<const u8*>(values), count * sizeof(T)};
}

}  // namespace warpsieve::files
