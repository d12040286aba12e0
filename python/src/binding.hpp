// What the files of the extension share. The package converts each argument to its type.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>

#include "api/solver.hpp"
#include "python/src/column.hpp"
#include "schedule/mailbox.hpp"

namespace warpsieve::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class T>
using HostArray = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const HostArray<T>& array) {
  return {array.data(), array.size()};
}

using Words = HostArray<const u64>;

/// An array's numbers come as their low words, and their high words if any has one.
inline u128 number_at(const Words& lows, const std::optional<Words>& highs, std::size_t index) {
  return (highs ? u128{highs->data()[index]} << 64 : 0) | lows.data()[index];
}

/// A request, whose job another thread follows or cancels. No Python code runs on the job's thread.
struct Call : Request {
  Call() : Request{} {
    progress = [this](Progress reported) { advance(reported.done); };
  }

  void advance(double share) {
    if (is_cancelled) throw Cancelled();
    done = share;
  }

  Selection selected;  // once the options have been checked
  std::atomic<bool> is_cancelled = false;
  std::atomic<double> done = 0;
};

/// A solver, and its warnings until the thread that made the call issues them.
struct Worker {
  explicit Worker(SolverOptions options);

  Mailbox<std::string> warnings;
  std::optional<u32> threads;
  Solver solver;
};

/// How many numbers a list of the call's matches can be expected to fit in.
double room_for(const Call& call);

void bind_rows(nb::class_<Worker>& solver);
void bind_lists(nb::class_<Worker>& solver);
void bind_big(nb::class_<Worker>& solver);
void bind_checks(nb::class_<Worker>& solver);
void bind_functions(nb::module_& module, nb::class_<Worker>& solver);
void bind_host_stages(nb::module_& module);
void bind_iterator(nb::module_& module);
void bind_device(nb::module_& module);

}  // namespace warpsieve::python

NB_MAKE_OPAQUE(warpsieve::Pattern)

// NOLINTBEGIN(readability-identifier-naming): nanobind names these
namespace nanobind::detail {

template <>
struct type_caster<warpsieve::u128> {
  NB_TYPE_CASTER(warpsieve::u128, const_name("int"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!PyLong_Check(source.ptr())) return false;
    std::uint64_t word = 0;
    const bool is_narrow = try_cast(source, word);
    if (!is_narrow && !try_cast(source >> int_(64), word)) return false;
    value = is_narrow ? word
                      : warpsieve::u128{word} << 64 | PyLong_AsUnsignedLongLongMask(source.ptr());
    return true;
  }

  static handle from_cpp(warpsieve::u128 number, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    int_ low(static_cast<std::uint64_t>(number));
    if (number >> 64 == 0) return low.release();
    return (int_(static_cast<std::uint64_t>(number >> 64)) << int_(64) | low).release();
  }
};

/// Python limits the length of a decimal text, so these go through hexadecimal.
template <>
struct type_caster<warpsieve::Big> {
  NB_TYPE_CASTER(warpsieve::Big, const_name("int"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!PyLong_Check(source.ptr())) return false;
    if (std::uint64_t word = 0; try_cast(source, word))
      return value = warpsieve::gmp_word(word), true;
    const auto digits = steal<str>(PyNumber_ToBase(source.ptr(), 16));
    return digits.is_valid() && value.set_str(digits.c_str(), 0) == 0;
  }

  static handle from_cpp(const warpsieve::Big& number, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) {
    if (number.fits_ulong_p()) return PyLong_FromUnsignedLong(number.get_ui());
    return PyLong_FromString(number.get_str(16).c_str(), nullptr, 16);
  }
};

/// NumPy takes over a column's memory. A wide column has a row of two words for each number.
template <>
struct type_caster<warpsieve::python::Column> {
  using Column = warpsieve::python::Column;
  NB_TYPE_CASTER(Column, const_name("numpy.ndarray"))

  static handle from_cpp(Column&& column, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    const std::array<std::size_t, 2> shape{column.size(), 2};
    std::uint64_t* const words = column.release();
    const capsule owner(words, [](void* memory) noexcept { std::free(memory); });
    return ndarray<numpy, std::uint64_t>(words, column.is_wide() ? 2 : 1, shape.data(), owner)
        .cast()
        .release();
  }
};

}  // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)
