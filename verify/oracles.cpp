#include "verify/oracles.hpp"

#include <gmp.h>

#include "sieve/memory_cap.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::verify {
namespace {

class ReferenceEngine final : public Engine {
 public:
  ReferenceEngine(u32 threads, std::optional<u64> memory_cap)
      : Engine(threads), memory_cap_(memory_cap), sieve_(0, threads) {}

  std::string name() const override { return "reference"; }
  std::string kernel() const override { return "plain"; }

  void prepare(Range job, Need need) override {
    need_ = need;
    // Bits take as much again as the threads' segments.
    require_within_cap(
        ReferenceSieve::bytes_needed(job.stop, (need == Need::kBits ? 2 : 1) * threads()),
        memory_cap_);
    if (job.stop <= ready_up_to_) return;
    sieve_ = ReferenceSieve(job.stop, threads());
    ready_up_to_ = job.stop;
  }

  Range next_chunk(Range remaining) const override {
    if (need_ == Need::kCount) return remaining.first(sieve_.efficient_width());
    return first_words(remaining,
                       std::min(threads() * sieve_.piece_width() / kWordWidth, kMostWords));
  }

  Pending<u64> count(Range chunk) override {
    return [this, chunk] { return sieve_.count(chunk); };
  }

  Pending<void> bits(Range chunk, BitSink sink) override {
    return [this, chunk, sink] {
      std::vector<u64> words(words_covering(chunk));
      sieve_.set_bits(chunk,
                      reinterpret_cast<u8*>(words.data()) + chunk.start % kWordWidth / kByteWidth);
      sink({chunk, words.data()});
    };
  }

  void test(std::span<const u64> numbers, std::span<u8> answers) override {
#pragma omp parallel for schedule(dynamic, 1024) num_threads(threads())
    for (std::size_t i = 0; i < numbers.size(); ++i)
      answers[i] = is_prime_by_gmp(numbers[i]) ? 1 : 0;
  }

 private:
  static constexpr u64 kMostWords = u64{1} << 25;

  Need need_ = Need::kCount;
  std::optional<u64> memory_cap_;
  ReferenceSieve sieve_;
  u64 ready_up_to_ = 0;
};

class GmpEngine final : public Engine {
 public:
  explicit GmpEngine(u32 threads) : Engine(threads) {}

  std::string name() const override { return "GMP"; }
  std::string kernel() const override { return "Baillie-PSW"; }
  void prepare(Range /*job*/, Need /*need*/) override {}

  Range next_chunk(Range remaining) const override {
    return remaining.first(u64{threads()} * 250'000);
  }

  Pending<u64> count(Range chunk) override {
    return [this, chunk] { return count_now(chunk); };
  }

  Pending<void> bits(Range chunk, BitSink sink) override {
    return [this, chunk, sink] { sink({chunk, bits_now(chunk).data()}); };
  }

 private:
  u64 count_now(Range chunk) const {
    const u64 width = chunk.stop - chunk.start + 1;
    u64 total = 0;
#pragma omp parallel for schedule(dynamic, 1024) num_threads(threads()) reduction(+ : total)
    for (u64 i = 0; i < width; ++i) total += is_prime_by_gmp(chunk.start + i) ? 1 : 0;
    return total;
  }

  std::vector<u64> bits_now(Range chunk) const {
    std::vector<u64> words(words_covering(chunk));
#pragma omp parallel for schedule(dynamic, 16) num_threads(threads())
    for (u32 word = 0; word < words.size(); ++word) {
      for (u32 bit = 0; bit < 64; ++bit) {
        const u64 number = PrimeBits{chunk}.number_at(word, bit);  // out of the range if it wraps
        if (chunk.contains(number) && is_prime_by_gmp(number)) words[word] |= u64{1} << bit;
      }
    }
    return words;
  }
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
