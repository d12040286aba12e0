#include "matches/masking_finder.hpp"

#include <numeric>

#include "matches/density.hpp"
#include "matches/sieve_phase.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/host_folds.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::patterns {
namespace {

// A CPU keeps a mask for each word until they repeat. A GPU tries each prime.
constexpr u64 kMostMaskedModulus = 256;
constexpr u32 kSliceWords = 8192;

// On the one thread that masks the bits and writes the primes.
constexpr double kNanosecondsPerNumber = 0.02;
constexpr double kNanosecondsPerPrime = 1;

// On a whole GPU, beside sieving, and for each prime that it sends to the host.
constexpr double kGpuNanosecondsPerNumber = 2e-4;
constexpr double kGpuNanosecondsPerPrime = 0.2;

class MaskingFinder final : public Finder {
 public:
  MaskingFinder(const Engine& engine, ResidueClass residue_class, Range starts)
      : class_(residue_class),
        masks_(engine.gpu ? 0 : class_.modulus / std::gcd(class_.modulus, kWordWidth)),
        sieve_(engine.source->prepare(starts, Need::kBits)),
        chunk_width_(usual_chunk_width(*sieve_, starts)) {
    for (u64 word = 0; word < masks_.size(); ++word) {
      for (u32 bit = 0; bit < 64; ++bit)
        masks_[word] |= u64{holds(word * kWordWidth + offset_of_bit(bit)) ? 1U : 0U} << bit;
    }
  }

  u64 count(const Stretch& starts) override {
    u64 total = 0;
    list(starts, [&](std::span<const u64> primes) { total += primes.size(); });
    return total;
  }

  void list(const Stretch& starts, const NumberSink& sink) override {
    for (const u64 prime : kPrimesWithoutBits) {
      if (starts.range.contains(prime) && holds(prime)) sink({&prime, 1});
    }
    if (masks_.empty()) {
      const ClassSelector selector{SmallModulus(static_cast<u32>(class_.modulus)),
                                   static_cast<u32>(class_.residue)};
      return select_primes(*sieve_, starts, selector, {.numbers = sink});
    }
    read_bits(*sieve_, starts, [&](const PrimeBits& piece) {
      for (u32 word = 0; word < piece.size(); word += kSliceWords) {
        const PrimeBits bits = masked(words_of(piece, word, kSliceWords));
        primes_.resize(count_bits(bits));
        write_primes(bits, primes_.data());
        if (!primes_.empty()) sink(primes_);
      }
    });
  }

  void add_to(const Tally& tally, const Stretch& starts) override {
    list(starts, [&](std::span<const u64> primes) { tally.add_listed(primes, 1); });
  }

  double chunk_width() const override { return chunk_width_; }

 private:
  bool holds(u64 number) const { return number % class_.modulus == class_.residue; }

  PrimeBits masked(const PrimeBits& bits) {
    words_.assign(bits.words, bits.words + bits.size());
    u64 place = bits.origin() / kWordWidth % masks_.size();
    for (u64& word : words_) {
      word &= masks_[place];
      place = place + 1 == masks_.size() ? 0 : place + 1;
    }
    return {bits.range, words_.data()};
  }

  ResidueClass class_;
  std::vector<u64> masks_;  // for the words from 0 on, until they repeat; none on a GPU
  std::unique_ptr<PreparedSieve> sieve_;
  double chunk_width_;
  std::vector<u64> words_;
  std::vector<u64> primes_;
};

}  // namespace

double masking_seconds(const Engine& engine, const Selection& query, Range starts) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  // Under a cap, a GPU may have room to sieve the class but not all primes.
  const bool suits_gpu = engine.gpu && !engine.memory_cap;
  const u64 most_modulus = engine.cpu  ? kMostMaskedModulus
                           : suits_gpu ? ClassSelector::kMostModulus
                                       : 0;
  if (query.tuplet != 1 || query.origin || query.residue_class.modulus > most_modulus)
    return kNever;
  try {
    if (engine.gpu) {
      return estimated_seconds(engine, Selection(), starts, {}) +
             1e-9 * (kGpuNanosecondsPerNumber * starts.width() +
                     kGpuNanosecondsPerPrime * expected_matches(query, starts));
    }
    return cpu::sieving_seconds(starts, Need::kBits, engine.threads, engine.memory_cap) +
           1e-9 * (kNanosecondsPerNumber * starts.width() +
                   kNanosecondsPerPrime * expected_matches(query, starts));
  } catch (const MachineError&) {
    return kNever;  // it does not fit the memory
  }
}

std::unique_ptr<Finder> make_masking_finder(const Engine& engine, ResidueClass residue_class,
                                            Range starts) {
  return std::make_unique<MaskingFinder>(engine, residue_class, starts);
}

}  // namespace warpsieve::patterns
