#include "api/sieve_state.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "sieve/word_reader.hpp"

namespace warpsieve {
namespace detail {

/// Sieves ever longer stretches, so that a loop that ends early has cost little.
class PrimeSource {
 public:
  PrimeSource(Range range, Options options) : state_(on_cpu_unless_told(std::move(options))) {
    if (range.start <= range.stop) unsieved_ = range;
  }

  /// It is empty only at the end.
  Sieve::Batch next_batch() {
    u64* end = batch_.data();
    while (end == batch_.data()) {
      const std::optional<PrimeBits> bits = next_bits();
      if (!bits) break;
      for (const u64 prime : kPrimesWithoutBits) {
        if (bits->range.contains(prime)) *end++ = prime;
      }
      end = path_.write_primes(*bits, end);
    }
    return {batch_.data(), end};
  }

 private:
  static constexpr u64 kBatchWords = 128;  // whose primes stay in the L1 cache
  static constexpr u64 kGrowth = 8;

  static Options on_cpu_unless_told(Options options) {
    if (options.processor == Processor::kAuto) options.processor = Processor::kCpu;
    return options;
  }

  std::optional<PrimeBits> next_bits() {
    if (reader_ && reader_->holds_words()) return reader_->next(kBatchWords);
    std::optional<PrimeBits> bits;
    state_.solver.with_engine({}, [&](const Engine& engine) {
      if (reader_) bits = reader_->next(kBatchWords);
      if (!bits && unsieved_) bits = start_stretch(engine).next(kBatchWords);
    });
    return bits;
  }

  WordReader& start_stretch(const Engine& engine) {
    const Range stretch = first_words(*unsieved_, stretch_words_);
    reader_.reset();
    sieve_.reset();  // first, so that the next sieve can have its memory
    sieve_ = engine.source->prepare(stretch, Need::kBits);
    unsieved_ = unsieved_->after(stretch);
    stretch_words_ = std::min(kGrowth * stretch_words_, u64{1} << 48);
    return reader_.emplace(*sieve_, stretch);
  }

  SieveState state_;
  cpu::VectorPath path_ = cpu::available_paths().front();
  std::optional<Range> unsieved_;
  u64 stretch_words_ = 32;
  std::unique_ptr<PreparedSieve> sieve_;
  std::optional<WordReader> reader_;
  std::vector<u64> batch_ = std::vector<u64>(64 * kBatchWords + cpu::VectorPath::kSparePrimes);
};

}  // namespace detail

std::shared_ptr<detail::PrimeSource> PrimeRange::open() const {
  return std::make_shared<detail::PrimeSource>(Range{start_, stop_}, options_);
}

Sieve::Batch PrimeRange::Iterator::next_batch(detail::PrimeSource& source) {
  return source.next_batch();
}

}  // namespace warpsieve
