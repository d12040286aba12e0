// Primes below 2^128, on a GPU or the CPU. This header needs no CUDA.
//
// A range includes both `start` and `stop`, and is empty if `start` is the larger. Errors are
// thrown as the types of errors.hpp, or as std::bad_alloc. What a callback throws passes through
// unchanged. No call changes the thread's current CUDA device, not even for a callback.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "warpsieve/device.hpp"
#include "warpsieve/errors.hpp"
#include "warpsieve/types.hpp"
#include "warpsieve/types.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve {

namespace detail {
class PrimeSource;
struct SieveState;
}  // namespace detail

/// kAuto takes a GPU only for work that repays starting it. kGpu never falls back to the CPU.
enum class Processor { kAuto, kGpu, kCpu };

/// Compiled programs depend on its size, so it never gains a field. Later options are the `set_`
/// functions of Sieve.
struct Options {
  Processor processor = Processor::kAuto;
  std::vector<int> devices{};      // the GPUs that share the work; by default, the current one
  unsigned threads = 0;            // the most CPU threads; 0 for all
  std::uint64_t memory_bytes = 0;  // the most for each engine; 0 for no limit

  /// Told, from 0 to 1, how much of a call is done. If it returns false, the call throws Cancelled.
  std::function<bool(double done)> progress{};
};

/// One size of gap between neighbouring primes.
struct Gap {
  std::uint64_t size = 0;
  std::uint64_t count = 0;
  std::uint64_t first_prime = 0;  // where such a gap first starts
};

struct Gap128 {
  __uint128_t size = 0;
  std::uint64_t count = 0;
  __uint128_t first_prime = 0;
};

/// The even numbers that have the same least Goldbach prime.
struct GoldbachClass {
  std::uint64_t prime = 0;
  std::uint64_t count = 0;
  std::uint64_t first_number = 0;
};

/// The number high * 2^128 + low.
struct Sum256 {
  __uint128_t high = 0;
  __uint128_t low = 0;
};

/// About 3.3e24. Primes below it are proved, and from there on they have passed Baillie-PSW.
inline constexpr __uint128_t kFirstProbablePrime =
    __uint128_t{3'317'044'064'679} * 1'000'000'000'000 + 887'385'961'981;

/// Answers questions, and keeps its engines and their sieving primes from one to the next.
/// It serves one call at a time, so give each thread its own. A call from one of its own callbacks
/// throws RequestError.
class Sieve {
 public:
  /// Numbers in order. They last only for the call.
  using Batch = std::span<const std::uint64_t>;

  explicit Sieve(Options options = {});

  /// Answers from a stored table. A question about numbers outside it throws RequestError.
  static Sieve from_table(const std::filesystem::path& table, Options options = {});

  Sieve(Sieve&& other) noexcept;
  Sieve& operator=(Sieve&& other) noexcept;
  ~Sieve();

  /// Later calls save their progress in this file, and resume from it. A file belongs to one
  /// question, and an empty path turns this off. A call that gives primes or factors to a callback
  /// or an array cannot resume, and throws RequestError while a file is set.
  void set_checkpoint(const std::filesystem::path& file);

  /// Replaces Options::progress.
  void set_progress(std::function<bool(double done)> progress);

  /// The method of count(), count128(), count_every(), nth() and nth_before().
  void set_method(Method method);

  /// Makes each count and n-th prime be worked out again by another route. A call throws DataError
  /// if the two differ.
  void set_double_check(bool is_on);

  /// These two put matches in the place of primes, for the counts, the sums, nth(), nth_before(),
  /// to_vector() and for_each(). A match is an n for which all members of the pattern are prime. It
  /// is counted, found and classified as that n, and summed and listed as its members.
  ///
  /// A pattern has up to 32 members, and its matches lie in a range if their n does. An empty one
  /// stands for the primes again.
  void set_pattern(const std::vector<LinearForm>& members);

  /// The same for the k-tuplets, up to k = 12. They lie in a range if all their members do, or with
  /// `by_first`, if the first does.
  void set_tuplet(unsigned k, bool by_first = false);

  /// Keeps the same calls, and those for gaps and tuplets, to the n of one residue class. A modulus
  /// of 1 takes all again.
  void set_residue_class(std::uint64_t modulus, std::uint64_t residue);

  std::uint64_t count(std::uint64_t start, std::uint64_t stop);

  /// The k-tuplets that lie wholly in the range, from primes (1) and twins (2) up to k = 12.
  std::uint64_t count_tuplets(std::uint64_t start, std::uint64_t stop, unsigned k);

  /// How many primes leave each residue. The modulus is 1 to 1,000,000.
  std::vector<std::uint64_t> count_residues(std::uint64_t start, std::uint64_t stop,
                                            std::uint32_t modulus);

  /// The count from `start` up to each multiple x of the step above it, and up to `stop`.
  void count_every(std::uint64_t start, std::uint64_t stop, std::uint64_t step,
                   const std::function<void(std::uint64_t x, std::uint64_t count)>& visit);

  /// Both at once: at each x, the count of every residue.
  void count_residues_every(std::uint64_t start, std::uint64_t stop, std::uint32_t modulus,
                            std::uint64_t step,
                            const std::function<void(std::uint64_t x, Batch counts)>& visit);

  __uint128_t sum(std::uint64_t start, std::uint64_t stop);

  /// The n-th prime after, or before, a number that is itself left out. n is at least 1.
  std::uint64_t nth(std::uint64_t n, std::uint64_t after = 0);
  std::uint64_t nth_before(std::uint64_t n, std::uint64_t before);

  bool is_prime(std::uint64_t number);

  /// Sets each answer to 1 if its number is prime, and to 0 if not. There are as many of each.
  void are_prime(Batch numbers, std::span<std::uint8_t> answers);

  /// In ascending order. 0 and 1 have none.
  std::vector<std::uint64_t> prime_factors(std::uint64_t number);

  /// Each size of gap between the range's primes, smallest first.
  std::vector<Gap> gaps(std::uint64_t start, std::uint64_t stop);

  /// Each gap of at least `least`, in order.
  void for_each_gap(std::uint64_t start, std::uint64_t stop, std::uint64_t least,
                    const std::function<void(std::uint64_t size, std::uint64_t prime)>& visit);

  /// Throws MachineError, before any work, if they would not fit in the free memory.
  std::vector<std::uint64_t> to_vector(std::uint64_t start, std::uint64_t stop);

  /// All primes, or all members of the k-tuplets, in batches of whole tuplets.
  void for_each(std::uint64_t start, std::uint64_t stop, const std::function<void(Batch)>& visit);
  void for_each_tuplet(std::uint64_t start, std::uint64_t stop, unsigned k,
                       const std::function<void(Batch)>& visit);

  /// As the calls without "128", for numbers and members up to 2^128 - 1.
  __uint128_t count128(__uint128_t start, __uint128_t stop);
  Sum256 sum128(__uint128_t start, __uint128_t stop);
  __uint128_t nth128(std::uint64_t n, __uint128_t after = 0);
  __uint128_t nth_before128(std::uint64_t n, __uint128_t before);
  bool is_prime128(__uint128_t number);
  void for_each128(__uint128_t start, __uint128_t stop,
                   const std::function<void(std::span<const __uint128_t>)>& visit);
  std::vector<Gap128> gaps128(__uint128_t start, __uint128_t stop);
  void for_each_gap128(__uint128_t start, __uint128_t stop, std::uint64_t least,
                       const std::function<void(__uint128_t size, __uint128_t prime)>& visit);

  /// Each gap that is larger than all before it in the range.
  void for_each_record_gap(__uint128_t start, __uint128_t stop,
                           const std::function<void(__uint128_t size, __uint128_t prime)>& visit);

  /// Each gap whose size over the natural logarithm of its first prime is at least `least_merit`.
  void for_each_gap_by_merit(__uint128_t start, __uint128_t stop, double least_merit,
                             const std::function<void(__uint128_t size, __uint128_t prime)>& visit);

  /// The sum of p, 1/p or log p. The second gives it at the same x as count_every().
  DecimalSum sum_of(Summand summand, __uint128_t start, __uint128_t stop);
  void sum_every(Summand summand, __uint128_t start, __uint128_t stop, __uint128_t step,
                 const std::function<void(__uint128_t x, const DecimalSum& sum)>& visit);

  /// Each prime at which one of two classes goes strictly ahead, having not been the last to lead.
  /// Returns the first class's count less the second's. The modulus is 2 to 1,000,000.
  std::int64_t race(std::uint64_t start, std::uint64_t stop, std::uint32_t modulus,
                    std::uint32_t first_residue, std::uint32_t second_residue,
                    const std::function<void(std::uint64_t prime, std::uint64_t residue)>& visit);

  /// Of each even n from 4 on, these take the least prime p for which n - p is prime. The first
  /// gives each n whose p beats all before it in the range, and the second each p, smallest first.
  /// They throw DataError for an n that has none.
  void for_each_goldbach_record(std::uint64_t start, std::uint64_t stop,
                                const std::function<void(std::uint64_t n, std::uint64_t p)>& visit);
  std::vector<GoldbachClass> goldbach_histogram(std::uint64_t start, std::uint64_t stop);

  /// Each number with its prime factors. The calls come in order, but perhaps on other threads.
  void factor(std::uint64_t start, std::uint64_t stop,
              const std::function<void(std::uint64_t number, Batch factors)>& visit);

  /// Writes a table, which appears whole or not at all. The range may not be empty.
  void export_table(std::uint64_t start, std::uint64_t stop, const std::filesystem::path& table,
                    bool replace = false);

  /// Sieves on the current device, writes the primes to `primes` on `stream`, after that stream's
  /// earlier work, and returns their number once they are there. They never pass through the host.
  /// Throws RequestError if they do not fit; count() says how many there are.
  std::size_t to_device(std::uint64_t start, std::uint64_t stop, DeviceSpan<std::uint64_t> primes,
                        CudaStream stream);

 private:
  friend detail::SieveState;

  std::unique_ptr<detail::SieveState> state_;
};

/// What primes() returns. Each begin() starts afresh, and sieves only a little ahead.
class PrimeRange {
 public:
  /// An input iterator.
  class Iterator {
   public:
    using value_type = std::uint64_t;
    using difference_type = std::ptrdiff_t;

    std::uint64_t operator*() const { return *next_; }
    Iterator& operator++() {
      if (++next_ == end_) [[unlikely]] {
        take(next_batch(*source_));
      }
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return next_ == end_; }

   private:
    friend PrimeRange;

    static Sieve::Batch next_batch(detail::PrimeSource& source);
    void take(Sieve::Batch batch) {
      next_ = batch.data();
      end_ = batch.data() + batch.size();
    }

    const std::uint64_t* next_ = nullptr;
    const std::uint64_t* end_ = nullptr;
    std::shared_ptr<detail::PrimeSource> source_;
  };

  class Reversed;

  Iterator begin() const { return first_of(open()); }
  std::default_sentinel_t end() const { return {}; }

  /// The same primes from `stop` down to `start`.
  Reversed reversed() const;

 private:
  friend PrimeRange primes(std::uint64_t start, std::uint64_t stop, Options options);

  PrimeRange(std::uint64_t start, std::uint64_t stop, Options options)
      : start_(start), stop_(stop), options_(std::move(options)) {}

  std::shared_ptr<detail::PrimeSource> open() const;
  std::shared_ptr<detail::PrimeSource> open_reversed() const;

  static Iterator first_of(std::shared_ptr<detail::PrimeSource> source) {
    Iterator first;
    first.source_ = std::move(source);
    first.take(Iterator::next_batch(*first.source_));
    return first;
  }

  std::uint64_t start_;
  std::uint64_t stop_;
  Options options_;
};

class PrimeRange::Reversed {
 public:
  Iterator begin() const { return first_of(range_.open_reversed()); }
  std::default_sentinel_t end() const { return {}; }

 private:
  friend PrimeRange;
  explicit Reversed(PrimeRange range) : range_(std::move(range)) {}

  PrimeRange range_;
};

inline PrimeRange::Reversed PrimeRange::reversed() const { return Reversed(*this); }

/// The primes in order, as in `for (auto p : primes(a, b))`. The loop is slower than any sieve, so
/// this takes a GPU only if told to. It reports no progress.
inline PrimeRange primes(std::uint64_t start, std::uint64_t stop, Options options = {}) {
  return {start, stop, std::move(options)};
}

inline std::uint64_t count(std::uint64_t start, std::uint64_t stop) {
  return Sieve().count(start, stop);
}

}  // namespace warpsieve
