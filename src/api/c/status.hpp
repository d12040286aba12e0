// How the C interface turns exceptions into statuses.
#pragma once

#include <span>

#include "warpsieve/errors.hpp"
#include "warpsieve/warpsieve.h"

namespace warpsieve {

/// Notes the exception that is being handled as this thread's last error.
int status_of_current_exception();

template <class Action>
int status_of(Action action) try {
  action();
  return WARPSIEVE_OK;
} catch (...) {
  return status_of_current_exception();
}

template <class T>
T* required(T* pointer) {
  if (pointer == nullptr) throw RequestError("an argument that is needed is NULL");
  return pointer;
}

/// An empty array may be NULL.
template <class T>
std::span<T> array_at(T* data, std::size_t size) {
  return {size == 0 ? data : required(data), size};
}

}  // namespace warpsieve
