// An iterator over the primes below 2^64. Its steps bypass nanobind's dispatch, which would take
// several times as long as making the int.
#include "api/prime_walk.hpp"
#include "python/src/binding.hpp"

namespace warpsieve::python {
namespace {

struct PrimeIterator {
  PrimeIterator(u64 start, u64 stop, std::optional<u32> threads, std::optional<u64> memory)
      : walk({.range = {start, stop}},
             {.engine = EngineChoice::kCpu,
              .threads = threads,
              .memory_bytes = memory,
              .is_guest = true},
             false) {}

  /// After a failure it stays busy, since it has lost its place.
  void refill() {
    if (std::exchange(is_busy, true))
      throw RequestError("this iterator is in use on another thread, or has failed");
    const auto next = [&] {
      const nb::gil_scoped_release released;
      return walk.next_batch();
    };
    batch = next();
    is_busy = false;
  }

  detail::PrimeWalk walk;
  std::span<const u64> batch;
  bool is_busy = false;
};

PyObject* next_prime(PyObject* self) try {
  PrimeIterator& primes = *nb::inst_ptr<PrimeIterator>(self);
  // Through Python, so that an error is translated.
  if (primes.batch.empty()) nb::handle(self).attr("refill")();
  if (primes.batch.empty()) return nullptr;
  const u64 prime = primes.batch.front();
  primes.batch = primes.batch.subspan(1);
  return PyLong_FromUnsignedLong(prime);
} catch (nb::python_error& error) {
  error.restore();
  return nullptr;
}

}  // namespace

void bind_iterator(nb::module_& module) {
  static std::array slots{PyType_Slot{Py_tp_iter, reinterpret_cast<void*>(PyObject_SelfIter)},
                          PyType_Slot{Py_tp_iternext, reinterpret_cast<void*>(next_prime)},
                          PyType_Slot{0, nullptr}};
  nb::class_<PrimeIterator>(module, "PrimeIterator", nb::type_slots(slots.data()))
      .def(nb::init<u64, u64, std::optional<u32>, std::optional<u64>>())
      .def("refill", &PrimeIterator::refill);
}

}  // namespace warpsieve::python
