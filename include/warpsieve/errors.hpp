#pragma once

#include <stdexcept>

namespace warpsieve {

/// The base of every exception that warpsieve throws. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Stored data is wrong: a table that is damaged, or that this version cannot read.
class DataError : public Error {
 public:
  using Error::Error;
};

/// The request is wrong: a bad number, range, option or shape.
class RequestError : public Error {
 public:
  using Error::Error;
};

/// The machine failed: no usable GPU, too little memory, a failed write.
class MachineError : public Error {
 public:
  using Error::Error;
};

}  // namespace warpsieve
