#pragma once

#include <string>

#include "warpsieve/errors.hpp"

namespace warpsieve {

/// A check has caught an engine or a worker out, so none of the job's results can be trusted.
class WrongResult : public DataError {
 public:
  explicit WrongResult(const std::string& cause)
      : DataError(cause + "\nTrust no result of this run, and test the hardware with 'verify'.") {}

  /// A message without its advice.
  static std::string cause_in(const std::string& message) {
    return message.substr(0, message.rfind('\n'));
  }
};

}  // namespace warpsieve
