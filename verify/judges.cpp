#include "verify/judges.hpp"

#include <gmp.h>

#include "engines/memory_cap.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::verify {
namespace {

class ReferenceEngine final : public Engine {
 public:
  ReferenceEngine(u32 threads, std::optional<u64> memory_cap)
      : threads_(threads), memory_cap_(memory_cap), sieve_(0, threads) {}

  std::string name() const override { return "reference"; }
  std::string kernel() const override { return "plain"; }

  void prepare(Range job) override {
    require_within_cap(ReferenceSieve::bytes_needed(job.stop, threads_), memory_cap_);
    if (job.stop <= ready_up_to_) return;
    sieve_ = ReferenceSieve(job.stop, threads_);
    ready_up_to_ = job.stop;
  }

  Range next_chunk(Range remaining) const override {
    return remaining.first(sieve_.efficient_width());
  }

  Pending<u64> count(Range chunk) override {
    return [this, chunk] { return sieve_.count(chunk); };
  }

 private:
  u32 threads_;
  std::optional<u64> memory_cap_;
  ReferenceSieve sieve_;
  u64 ready_up_to_ = 0;
};

class GmpEngine final : public Engine {
 public:
  explicit GmpEngine(u32 threads) : threads_(threads) {}

  std::string name() const override { return "GMP"; }
  std::string kernel() const override { return "Baillie-PSW"; }
  void prepare(Range /*job*/) override {}

  Range next_chunk(Range remaining) const override {
    return remaining.first(u64{threads_} * 250'000);
  }

  Pending<u64> count(Range chunk) override {
    return [this, chunk] { return count_now(chunk); };
  }

 private:
  u64 count_now(Range chunk) const {
    const u64 width = chunk.stop - chunk.start + 1;
    u64 total = 0;
#pragma omp parallel for schedule(dynamic, 1024) num_threads(threads_) reduction(+ : total)
    for (u64 i = 0; i < width; ++i) total += is_prime_by_gmp(chunk.start + i) ? 1 : 0;
    return total;
  }

  u32 threads_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(u32 threads, std::optional<u64> memory_cap) {
  return std::make_unique<ReferenceEngine>(threads, memory_cap);
}

std::unique_ptr<Engine> make_gmp_engine(u32 threads) {
  return std::make_unique<GmpEngine>(threads);
}

bool is_prime_by_gmp(u64 number) {
  static_assert(__GNU_MP_RELEASE >= 60200, "older versions of GMP lack Baillie-PSW");
  static_assert(sizeof(mp_limb_t) == sizeof(u64));
  constexpr int kBailliePswAlone = 24;  // each repetition above this adds a Miller-Rabin round
  const mp_limb_t limb = number;
  mpz_t view;
  return mpz_probab_prime_p(mpz_roinit_n(view, &limb, 1), kBailliePswAlone) != 0;
}

}  // namespace warpsieve::verify
