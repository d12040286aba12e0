#pragma once

#include <exception>
#include <string>

#include "math/integers.hpp"

namespace warpsieve {

/// An exception as a value, so that it can pass between threads and ranks.
struct Failure {
  enum class Kind : u64 { kMachine, kRequest, kData, kWrongResult };

  Kind kind = Kind::kMachine;
  std::string message;

  static Failure of(const std::exception_ptr& exception);

  /// The program's exit status, and the C interface's.
  int status() const { return kind == Kind::kMachine ? 3 : kind == Kind::kRequest ? 2 : 1; }
  [[noreturn]] void raise(const std::string& prefix) const;

  void serialize(auto& archive) { archive(kind, message); }
};

}  // namespace warpsieve
