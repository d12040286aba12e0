// The extension warpsieve._core: the solver, its arguments and its errors.
#include "api/small_questions.hpp"
#include "cli/numbers/expression.hpp"
#include "cli/numbers/pattern.hpp"
#include "math/primality/is_prime.hpp"
#include "python/src/binding.hpp"
#include "schedule/mailbox.hpp"

namespace warpsieve::python {
namespace {

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](const char* name, const Error& error) {
    // A message may quote a file's name, which need not be UTF-8.
    const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
    PyErr_SetObject(nb::module_::import_("warpsieve._errors").attr(name).ptr(), message.ptr());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const TooLarge& error) {
    raise("OutOfMemoryError", error);
  } catch (const RequestError& error) {
    raise("RequestError", error);
  } catch (const DataError& error) {
    raise("DataError", error);
  } catch (const MachineError& error) {
    raise("MachineError", error);
  }
}

std::optional<std::string> path_of(const std::optional<nb::bytes>& path) {
  return path ? std::optional(std::string(path->c_str(), path->size())) : std::nullopt;
}

// The a and b of each member a·n + b, of all the query's patterns.
nb::list forms_of(const Selection& query) {
  nb::list forms;
  for (const Pattern& pattern : query.patterns) {
    for (const auto [a, b] : pattern) forms.append(nb::make_tuple(a, b));
  }
  return forms;
}

// A solver's warnings, until the thread that made the call issues them. Copies share them.
struct Warnings {
  void operator()(const std::string& text) const { unread->put(text); }
  std::optional<std::string> take() const { return unread->take({}); }

  std::shared_ptr<Mailbox<std::string>> unread = std::make_shared<Mailbox<std::string>>();
};

void bind_arguments(nb::module_& module) {
  module.def("parse_number",
             [](const std::string& text) { return numbers::parse_wide_number(text); });
  module.def("parse_bytes", [](const std::string& text) { return numbers::parse_byte_size(text); });

  nb::enum_<EngineChoice>(module, "Engine")
      .value("auto", EngineChoice::kAuto)
      .value("gpu", EngineChoice::kGpu)
      .value("cpu", EngineChoice::kCpu)
      .value("reference", EngineChoice::kReference);
  nb::enum_<Method>(module, "Method")
      .value("auto", Method::kAuto)
      .value("sieve", Method::kSieve)
      .value("combinatorial", Method::kCombinatorial);
  nb::enum_<Summand>(module, "Summand")
      .value("p", Summand::kValue)
      .value("1/p", Summand::kReciprocal)
      .value("log", Summand::kLogarithm);
  nb::enum_<tables::Layout>(module, "Layout")
      .value("mod30", tables::Layout::kMod30)
      .value("mod6", tables::Layout::kMod6)
      .value("odd", tables::Layout::kOdd);

  nb::class_<Selection>(module, "Query")
      .def_static("of_tuplets", &Selection::of_tuplets)
      .def_static("of_pattern",
                  [](const std::string& text) {
                    return Selection::of_pattern(numbers::parse_pattern(text));
                  })
      .def("within",
           [](const Selection& query, u64 modulus, u64 residue) {
             return query.within({modulus, residue});
           })
      .def("by_first",
           [](Selection query) {
             query.reach = 0;
             return query;
           })
      .def_ro("reach", &Selection::reach)
      .def_prop_ro("forms", &forms_of)
      .def_prop_ro("modulus", [](const Selection& query) { return query.residue_class.modulus; })
      .def_prop_ro("size", &Selection::size)
      .def_prop_ro("is_primes", &Selection::is_primes);

  nb::class_<Call>(module, "Call")
      .def(
          "__init__",
          [](Call* call, const std::optional<nb::bytes>& checkpoint, Method method,
             bool double_checks) { new (call) Call(path_of(checkpoint), method, double_checks); },
          nb::arg("checkpoint").none(), nb::arg("method"), nb::arg("double_check"))
      .def("cancel", [](Call& call) { call.is_cancelled = true; })
      .def_prop_ro("done", [](const Call& call) { return call.done.load(); });
}

void bind_small_questions(nb::module_& module) {
  module.def("is_prime", [](u128 number) { return count_if_small({number, number}) == 1U; });
  module.def("count_if_small", &count_if_small);
  module.def("nth_if_small", [](u64 n, u128 origin, bool before) {
    return nth_if_small({.n = n, .origin = origin, .before = before, .bits = 128});
  });
}

void bind(nb::module_& module) {
  // A job that was interrupted, or one of a forked parent, keeps its solver to the end.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("VERSION") = WARPSIEVE_VERSION;
  module.attr("FIRST_PROBABLE_PRIME") = kFirstUnproved;
  bind_arguments(module);
  bind_small_questions(module);

  nb::class_<Warnings>(module, "Warnings").def(nb::init<>()).def("take", &Warnings::take);
  nb::class_<Solver> solver(module, "Solver");
  solver.def(
      "__init__",
      [](Solver* place, EngineChoice engine, std::optional<u32> threads, std::optional<u64> memory,
         std::vector<int> devices, const std::optional<nb::bytes>& table,
         const Warnings& warnings) {
        new (place) Solver({.engine = engine,
                            .table = path_of(table),
                            .devices = std::move(devices),
                            .threads = threads,
                            .memory_bytes = memory,
                            .is_guest = true,
                            .warn = warnings});
      },
      nb::arg("engine"), nb::arg("threads").none(), nb::arg("memory").none(), nb::arg("devices"),
      nb::arg("table").none(), nb::arg("warnings"));
  solver.def(
      "coverage",
      [](Solver& own) {
        return std::pair{own.coverage().start, own.coverage().stop};
      },
      WithoutGil());
  bind_counts(solver);
  bind_lists(module, solver);
  bind_checks(module, solver);
  bind_host_stages(module);
  bind_device(module);
}

}  // namespace
}  // namespace warpsieve::python

NB_MODULE(_core, module) { warpsieve::python::bind(module); }
