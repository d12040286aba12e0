#pragma once

#include <exception>

#include "platform/files/archive.hpp"

namespace warpsieve {

/// An exception that can travel.
struct Failure {
  enum class Kind : u64 { kMachine, kRequest, kData, kWrongResult };

  Kind kind = Kind::kMachine;
  std::string message;

  static Failure of(const std::exception_ptr& exception);

  /// The program's exit status, and the C interface's.
  int status() const { return kind == Kind::kMachine ? 3 : kind == Kind::kRequest ? 2 : 1; }
  [[noreturn]] void raise(const std::string& prefix) const;

  void keep(files::Archive& archive) { archive(kind, message); }
};

}  // namespace warpsieve
