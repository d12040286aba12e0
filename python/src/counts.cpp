// The questions whose answers are numbers, or rows of them.
#include <cmath>

#include "python/src/binding.hpp"

namespace warpsieve::python {
namespace {

using Columns = std::vector<Column>;

u128 count(Solver& solver, const Call& call, WideRange range, const Selection& query) {
  return solver.count(range, query, call.controls);
}

Column count_residues(Solver& solver, const Call& call, WideRange range, const Selection& query,
                      u32 modulus) {
  Column counts;
  counts.append(solver.count_residues(range, query, modulus, call.controls));
  return counts;
}

// With a modulus, each x has a count for every residue.
Columns count_every(Solver& solver, const Call& call, WideRange range, const Selection& query,
                    u128 step, u32 modulus) {
  const Steps steps{range, step};
  Table table({range.stop, range.stop - range.start}, static_cast<double>(steps.size()) * modulus);
  if (query.is_primes() && modulus == 1) {
    solver.count_every(steps, table.pair_sink(), call.controls);
  } else {
    const auto add = [&](u128 x, std::span<const u64> counts) {
      for (const u64 count : counts) table.add({x, count});
    };
    solver.count_every(steps, query, modulus, add, call.controls);
  }
  return std::move(table.columns);
}

std::vector<u128> nth(Solver& solver, const Call& call, const Selection& query, u64 n, u128 origin,
                      bool before, bool has_origin) {
  return solver.nth({n, origin, before, has_origin, 128}, query, call.controls);
}

std::string sum(Solver& solver, const Call& call, WideRange range, const Selection& query,
                Summand summand) {
  return to_decimal(solver.sum(range, query, summand, call.controls), summand).digits;
}

std::pair<Column, std::vector<std::string>> sum_every(Solver& solver, const Call& call,
                                                      WideRange range, const Selection& query,
                                                      u128 step, Summand summand) {
  constexpr double kBytesPerRow = 300;  // as text here, and as a str and a Decimal in Python
  const Steps steps{range, step};
  require_free_bytes(kBytesPerRow * static_cast<double>(steps.size()));
  std::pair rows{Column(range.stop, static_cast<double>(steps.size())), std::vector<std::string>()};
  const auto add = [&](u128 x, const WideSum& total) {
    rows.first.add(x);
    rows.second.push_back(to_decimal(total, summand).digits);
  };
  solver.sum_every(steps, query, summand, add, call.controls);
  return rows;
}

// With no filter, these are the records.
Columns gaps(Solver& solver, const Call& call, WideRange asked, const Selection& query,
             bool by_first, bool has_filter, u64 least, double least_merit) {
  const ResidueClass among = query.residue_class;
  const WideRange range = by_first ? with_last_gap(asked, among) : asked;
  const GapFilter filter{least, least_merit};
  const double primes = has_filter ? expected_members(range, query) : 0;
  const double means =
      static_cast<double>(least_gap_for(filter, range.stop)) * primes / range.width();
  // Long gaps are rarer than if the primes were random, by up to about this factor in the exponent.
  constexpr double kThinning = 1.2;
  Table table({among.is_all() ? 0 : range.stop, range.stop}, primes * std::exp(-kThinning * means));
  has_filter ? solver.list_gaps(range, among, filter, table.pair_sink(), call.controls)
             : solver.list_record_gaps(range, among, table.pair_sink(), call.controls);
  return std::move(table.columns);
}

Columns gap_histogram(Solver& solver, const Call& call, WideRange asked, const Selection& query,
                      bool by_first) {
  const ResidueClass among = query.residue_class;
  const WideRange range = by_first ? with_last_gap(asked, among) : asked;
  Table table({among.is_all() ? 0 : range.stop, 0, range.stop}, 0);
  for (const auto [gap, count, prime] : solver.gap_histogram(range, among, call.controls))
    table.add({gap, count, prime});
  return std::move(table.columns);
}

Columns race(Solver& solver, const Call& call, WideRange range, u64 modulus, u64 first,
             u64 second) {
  Table table({0, 0}, 0);
  solver.race(range.narrow().value(), {modulus, first, second}, table.pair_sink(), call.controls);
  return std::move(table.columns);
}

Columns goldbach(Solver& solver, const Call& call, WideRange range) {
  Table table({0, 0}, 0);
  solver.list_goldbach_records(range.narrow().value(), table.pair_sink(), call.controls);
  return std::move(table.columns);
}

Columns goldbach_histogram(Solver& solver, const Call& call, WideRange range) {
  Table table({0, 0, 0}, 0);
  for (const auto [prime, count, first] :
       solver.goldbach_histogram(range.narrow().value(), call.controls))
    table.add({prime, count, first});
  return std::move(table.columns);
}

}  // namespace

void bind_counts(nb::class_<Solver>& solver) {
  solver.def("count", &count, WithoutGil())
      .def("count_residues", &count_residues, WithoutGil())
      .def("count_every", &count_every, WithoutGil())
      .def("nth", &nth, WithoutGil())
      .def("sum", &sum, WithoutGil())
      .def("sum_every", &sum_every, WithoutGil())
      .def("gaps", &gaps, WithoutGil())
      .def("gap_histogram", &gap_histogram, WithoutGil())
      .def("race", &race, WithoutGil())
      .def("goldbach", &goldbach, WithoutGil())
      .def("goldbach_histogram", &goldbach_histogram, WithoutGil());
}

}  // namespace warpsieve::python
