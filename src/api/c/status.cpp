#include "api/c/status.hpp"

#include <string>

#include "schedule/failure.hpp"

namespace {
thread_local std::string last_error;
}

const char* warpsieve_last_error() { return last_error.c_str(); }

int warpsieve::status_of_current_exception() try { throw; } catch (const Cancelled& error) {
  last_error = error.what();
  return WARPSIEVE_CANCELLED;
} catch (...) {
  const Failure failure = Failure::of(std::current_exception());
  last_error = failure.message;
  return failure.status();
}
