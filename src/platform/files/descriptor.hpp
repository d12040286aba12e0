#pragma once

#include <chrono>
#include <string>

#include "platform/files/bytes.hpp"

namespace warpsieve::files {

/// Throws MachineError: "cannot <action> <name>: <what errno says>".
[[noreturn]] void throw_system_error(const std::string& action, const std::string& name);

[[noreturn]] void refuse_as_in_use(const std::string& name);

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

  /// Appends some of what has arrived, and waits only if nothing has. Returns false at the end.
  bool append_some(std::string& text) const;
  bool is_readable_within(std::chrono::milliseconds wait) const;

  /// Gives the sink `bytes` from `offset` on, a mebibyte at a time.
  void copy_to(const ByteSink& sink, u64 offset, u64 bytes) const;

  void write(std::span<const u8> bytes) const;
  void write_at(u64 offset, std::span<const u8> bytes) const;

  u64 size() const;
  void truncate(u64 bytes) const;

  /// Call this after each write, so that the disk works while the sieve does. It does not wait.
  void start_syncing(u64 offset, u64 bytes) const;
  void sync() const;

  /// Keeps other processes out until it is closed. Throws RequestError if one came first.
  void lock() const;

 private:
  int number_;
  std::string name_;
};

}  // namespace warpsieve::files
