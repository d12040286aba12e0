#include <optional>
#include <string>

#include "schedule/failure.hpp"
#include "warpsieve/warpsieve.h"
#include "warpsieve/warpsieve.hpp"

struct warpsieve_sieve {  // NOLINT(readability-identifier-naming): C's
  warpsieve::Sieve sieve;
};

namespace warpsieve {
namespace {

thread_local std::string last_error;

template <class Action>
int status_of(Action action) {
  try {
    action();
    return WARPSIEVE_OK;
  } catch (const Cancelled& error) {
    last_error = error.what();
    return WARPSIEVE_CANCELLED;
  } catch (...) {
    const Failure failure = Failure::of(std::current_exception());
    last_error = failure.message;
    return failure.status();
  }
}

template <class T>
T* required(T* pointer) {
  if (pointer == nullptr) throw RequestError("an argument that is needed is NULL");
  return pointer;
}

template <class Action>
int with(warpsieve_sieve* given, Action action) {
  return status_of([&] {
    std::optional<Sieve> own;
    action(given != nullptr ? given->sieve : own.emplace());
  });
}

template <class Ask>
int store(warpsieve_sieve* given, u64* result, Ask ask) {
  return with(given, [&](Sieve& sieve) {
    required(result);
    *result = ask(sieve);
  });
}

}  // namespace
}  // namespace warpsieve

using namespace warpsieve;

const char* warpsieve_last_error() { return last_error.c_str(); }

int warpsieve_open(int processor, unsigned threads, warpsieve_sieve** sieve) {
  static_assert(WARPSIEVE_GPU == static_cast<int>(Processor::kGpu) &&
                WARPSIEVE_CPU == static_cast<int>(Processor::kCpu));
  return status_of([&] {
    required(sieve);
    *sieve = new warpsieve_sieve{Sieve({.processor = Processor{processor}, .threads = threads})};
  });
}

int warpsieve_open_table(const char* path, warpsieve_sieve** sieve) {
  return status_of([&] {
    required(sieve);
    *sieve = new warpsieve_sieve{Sieve::from_table(required(path))};
  });
}

void warpsieve_close(warpsieve_sieve* sieve) { delete sieve; }

int warpsieve_set_progress(warpsieve_sieve* sieve, warpsieve_progress progress, void* context) {
  return status_of([&] {
    if (progress == nullptr) return required(sieve)->sieve.set_progress({});
    required(sieve)->sieve.set_progress([=](double done) { return progress(done, context) == 0; });
  });
}

int warpsieve_set_checkpoint(warpsieve_sieve* sieve, const char* path) {
  return status_of([&] { required(sieve)->sieve.set_checkpoint(path != nullptr ? path : ""); });
}

int warpsieve_count(warpsieve_sieve* sieve, u64 start, u64 stop, u64* count) {
  return warpsieve_count_tuplets(sieve, start, stop, 1, count);
}

int warpsieve_count_tuplets(warpsieve_sieve* sieve, u64 start, u64 stop, unsigned k, u64* count) {
  return store(sieve, count, [&](Sieve& own) { return own.count_tuplets(start, stop, k); });
}

int warpsieve_nth(warpsieve_sieve* sieve, u64 n, u64 after, u64* prime) {
  return store(sieve, prime, [&](Sieve& own) { return own.nth(n, after); });
}

int warpsieve_sum(warpsieve_sieve* sieve, u64 start, u64 stop, u64* high, u64* low) {
  return store(sieve, low, [&](Sieve& own) {
    required(high);
    const u128 sum = own.sum(start, stop);
    *high = static_cast<u64>(sum >> 64);
    return static_cast<u64>(sum);
  });
}

int warpsieve_for_each(warpsieve_sieve* sieve, u64 start, u64 stop, warpsieve_visitor visit,
                       void* context) {
  return with(sieve, [&](Sieve& own) {
    required(visit);
    own.for_each(start, stop, [&](Sieve::Batch primes) {
      if (visit(primes.data(), primes.size(), context) != 0) throw Cancelled();
    });
  });
}

int warpsieve_export_table(warpsieve_sieve* sieve, u64 start, u64 stop, const char* path) {
  return with(sieve, [&](Sieve& own) { own.export_table(start, stop, required(path)); });
}
