#pragma once

#include <stdexcept>

namespace warpsieve {

/// The base of every exception that warpsieve throws. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Data is wrong: a table that is damaged or too new, or a GPU's result that failed a self-check.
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

/// A progress callback has asked for the work to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("the work was cancelled") {}
};

}  // namespace warpsieve
