// The jobs of `verify`.
#include "python/src/binding.hpp"

namespace warpsieve::python {
namespace {

using verify::Comparison;
using verify::WideAudit;
using Finding = verify::FindingOf<u128>;

std::vector<std::string> mismatches_of(const Comparison& found) {
  std::vector<std::string> lines;
  lines.reserve(found.mismatches.size());
  for (const auto& [subject, fault] : found.mismatches)
    lines.emplace_back(subject).append(": ").append(fault);
  return lines;
}

WideAudit audit(Solver& solver, const Call& call, std::optional<std::pair<u128, u128>> ends,
                const HostArray<const u64>& lows,
                const std::optional<HostArray<const u64>>& highs) {
  verify::ListEntries entries;
  for (std::size_t i = 0; i < lows.size(); ++i)
    entries.add((highs ? u128{highs->data()[i]} << 64 : 0) | lows.data()[i]);
  const WideRange range =
      ends ? WideRange(ends->first, ends->second) : verify::range_of_list(entries);
  return solver.audit(range, std::move(entries), call.controls);
}

}  // namespace

void bind_checks(nb::module_& module, nb::class_<Solver>& solver) {
  nb::class_<Comparison>(module, "Comparison")
      .def_ro("checks", &Comparison::checks)
      .def_ro("failed_checks", &Comparison::failed_checks)
      .def_ro("engine", &Comparison::engine)
      .def_ro("against", &Comparison::against)
      .def_prop_ro("primes",
                   [](const Comparison& found) { return found.primes + found.formula_primes; })
      .def_prop_ro("mismatches", &mismatches_of);
  nb::class_<Finding>(module, "Finding")
      .def_ro("count", &Finding::count)
      .def_ro("examples", &Finding::examples);
  nb::class_<WideAudit>(module, "Audit")
      .def_ro("outside", &WideAudit::outside)
      .def_ro("primes", &WideAudit::primes)
      .def_ro("not_prime", &WideAudit::not_prime)
      .def_ro("missing", &WideAudit::missing)
      .def_ro("repeated", &WideAudit::repeated);

  solver
      .def(
          "verify_range",
          [](Solver& own, const Call& call, WideRange range, bool folds) {
            return own.verify_range(range, folds, call.controls);
          },
          WithoutGil())
      .def(
          "verify_sample",
          [](Solver& own, const Call& call, WideRange range, u64 windows, u64 seed) {
            return own.verify_sample({range, windows, seed}, call.controls);
          },
          WithoutGil())
      .def(
          "verify_known",
          [](Solver& own, const Call& call, u128 stop) {
            return own.verify_known(stop, call.controls).first;
          },
          WithoutGil())
      .def(
          "verify_matches",
          [](Solver& own, const Call& call, WideRange range, const Selection& query) {
            return own.verify_matches(range, query, call.controls);
          },
          WithoutGil())
      .def("audit", &audit, nb::arg("call"), nb::arg("span").none(), nb::arg("lows"),
           nb::arg("highs").none(), WithoutGil());
}

}  // namespace warpsieve::python
