// The questions that fill arrays or files: primes, tests, factors and tables.
#include <cmath>

#include "matches/density.hpp"
#include "matches/windows.hpp"
#include "math/estimates.hpp"
#include "platform/processor.hpp"
#include "python/src/binding.hpp"
#include "questions/list/host_list.hpp"

namespace warpsieve::python {
namespace {

Column list(Solver& solver, const Call& call, WideRange range, const Selection& query,
            std::optional<u32> threads) {
  const std::optional<Range> narrow = patterns::narrow_range(query, range);
  const u128 greatest = narrow ? kMaxU64 : kMaxU128;
  const double room = range.width() < 1e5 ? 0 : with_headroom(expected_members(range, query));
  require_free_bytes(Column::bytes_for(greatest, room));
  Column members(greatest, room);
  if (!narrow) {
    const auto add = [&](std::span<const u128> more) {
      for (const u128 member : more) members.add(member);
    };
    solver.list_wide(range, query, add, call.controls);
  } else if (query.is_primes()) {
    const u32 writers = range.width() < 1e7 ? 1 : usable_threads(threads);
    const auto add = [&](const PrimeBits& bits) {
      append_primes(bits, writers, [&](u64 count) { return members.grow(count); });
    };
    solver.list_bits(*narrow, add, call.controls);
  } else {
    solver.list(*narrow, query, std::bind_front(&Column::append, &members), call.controls);
  }
  return members;
}

// Calls `use(first, count)` for each slice of an array, so that the job can be cancelled.
void for_each_slice(Call& call, std::size_t size, std::size_t most, auto use) {
  for (std::size_t first = 0; first < size; first += most) {
    call.advance(static_cast<double>(first) / static_cast<double>(size));
    use(first, std::min(most, size - first));
  }
}

void test(Solver& solver, Call& call, const HostArray<const u64>& numbers,
          const HostArray<bool>& answers) {
  for_each_slice(call, numbers.size(), 1U << 22, [&](std::size_t first, std::size_t count) {
    solver.test(span_of(numbers).subspan(first, count),
                {reinterpret_cast<u8*>(answers.data()) + first, count});
  });
}

void test_wide(Solver& solver, Call& call, const HostArray<const u64>& lows,
               const HostArray<const u64>& highs, const HostArray<bool>& answers) {
  for_each_slice(call, lows.size(), 1U << 18, [&](std::size_t first, std::size_t count) {
    std::vector<u128> numbers(count);
    for (std::size_t i = 0; i < count; ++i)
      numbers[i] = u128{highs.data()[first + i]} << 64 | lows.data()[first + i];
    solver.test_wide(numbers, {reinterpret_cast<u8*>(answers.data()) + first, count});
  });
}

// The factors of number i lie from offset i up to offset i + 1.
class FactorLists {
 public:
  FactorLists(double numbers, u64 greatest) {
    // Hardy and Ramanujan's mean number of prime factors.
    const double factors =
        with_headroom(numbers * (std::log(std::log(static_cast<double>(greatest) + 16)) + 1.04));
    require_free_bytes(sizeof(u64) * (numbers + factors));
    columns = {Column(0, numbers + 1), Column(0, factors)};
    columns.first.add(0);
  }

  FactorSink sink() {
    return [this](u64 /*number*/, std::span<const u64> factors) {
      columns.second.append(factors);
      columns.first.add(columns.second.size());
    };
  }

  std::pair<Column, Column> columns;
};

std::pair<Column, Column> factor_range(Solver& solver, const Call& call, WideRange range) {
  FactorLists lists(range.width(), static_cast<u64>(range.stop));
  solver.factor(range.narrow().value(), lists.sink(), call.controls);
  return std::move(lists.columns);
}

std::pair<Column, Column> factor_each(Solver& solver, Call& call,
                                      const HostArray<const u64>& numbers) {
  FactorLists lists(static_cast<double>(numbers.size()), 0);
  for_each_slice(call, numbers.size(), 1U << 13, [&](std::size_t first, std::size_t count) {
    solver.factor(span_of(numbers).subspan(first, count), lists.sink());
  });
  return std::move(lists.columns);
}

void export_table(Solver& solver, const Call& call, WideRange range, const nb::bytes& path,
                  tables::Layout layout, bool is_raw, bool replace) {
  const files::Target target{std::string(path.c_str(), path.size()), replace};
  const nb::gil_scoped_release released;
  solver.export_table(range.narrow().value(), {layout, is_raw}, target, call.controls);
}

}  // namespace

double expected_members(WideRange range, const Selection& query) {
  return query.size() * patterns::estimate_over_windows(query, range, patterns::expected_matches);
}

void bind_lists(nb::module_& module, nb::class_<Solver>& solver) {
  module.def("expected_members", &expected_members);
  solver
      .def("members", &list, nb::arg("call"), nb::arg("span"), nb::arg("query"),
           nb::arg("threads").none(), WithoutGil())
      .def("test", &test, WithoutGil())
      .def("test_wide", &test_wide, WithoutGil())
      .def("factor_range", &factor_range, WithoutGil())
      .def("factor_each", &factor_each, WithoutGil())
      .def("export", &export_table);
}

}  // namespace warpsieve::python
