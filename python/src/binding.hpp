// What the files of the extension share. The package checks all arguments before they get here.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>

#include "api/solver.hpp"
#include "python/src/column.hpp"

namespace warpsieve::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class T>
using HostArray = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const HostArray<T>& array) {
  return {array.data(), array.size()};
}

/// One job, as another thread follows or cancels it. No Python code runs on the job's own thread.
struct Call {
  Call(std::optional<std::string> checkpoint, Method method, bool double_checks)
      : controls{[this](Progress progress) { advance(progress.done); }, std::move(checkpoint),
                 method, double_checks} {}

  void advance(double share) {
    if (is_cancelled) throw Cancelled();
    done = share;
  }

  Controls controls;
  std::atomic<bool> is_cancelled = false;
  std::atomic<double> done = 0;
};

/// About how many numbers a list of the matches has.
double expected_members(WideRange range, const Selection& query);

void bind_counts(nb::class_<Solver>& solver);
void bind_lists(nb::module_& module, nb::class_<Solver>& solver);
void bind_checks(nb::module_& module, nb::class_<Solver>& solver);
void bind_host_stages(nb::module_& module);
void bind_device(nb::module_& module);

}  // namespace warpsieve::python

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

template <>
struct type_caster<warpsieve::i128> {
  NB_TYPE_CASTER(warpsieve::i128, const_name("int"))

  static handle from_cpp(warpsieve::i128 number, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    const int_ high(static_cast<std::int64_t>(number >> 64));
    return (high << int_(64) | int_(static_cast<std::uint64_t>(number))).release();
  }
};

/// A range is a pair of ints.
template <>
struct type_caster<warpsieve::WideRange> {
  using Value = warpsieve::WideRange;
  static constexpr auto Name = const_name("tuple[int, int]");
  template <class T>
  using Cast = Value;
  template <class T>
  static constexpr bool can_cast() {
    return true;
  }

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    return try_cast(source, ends);
  }

  explicit operator Value() const { return {ends.first, ends.second}; }

  std::pair<warpsieve::u128, warpsieve::u128> ends;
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
