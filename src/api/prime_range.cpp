// The lazy ranges. Each sieves ever longer stretches, so that a loop that ends early has cost
// little.
#include <algorithm>

#include "api/sieve_state.hpp"
#include "sieve/chunks.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "sieve/word_reader.hpp"

namespace warpsieve {
namespace detail {

class PrimeSource {
 public:
  PrimeSource(Range range, Options options, bool descends)
      : state_(on_cpu_unless_told(std::move(options))), descends_(descends) {
    if (range.start <= range.stop) unsieved_ = range;
  }

  /// It is empty only at the end.
  Sieve::Batch next_batch() {
    u64* end = batch_.data();
    while (end == batch_.data()) {
      const std::optional<PrimeBits> bits = descends_ ? next_bits_down() : next_bits_up();
      if (!bits) break;
      for (const u64 prime : kPrimesWithoutBits) {
        if (bits->range.contains(prime)) *end++ = prime;
      }
      end = path_.write_primes(*bits, end);
    }
    if (descends_) std::reverse(batch_.data(), end);
    return {batch_.data(), end};
  }

 private:
  static constexpr u64 kBatchWords = 128;  // whose primes stay in the L1 cache
  static constexpr u64 kGrowth = 8;

  static Options on_cpu_unless_told(Options options) {
    if (options.processor == Processor::kAuto) options.processor = Processor::kCpu;
    return options;
  }

  std::optional<PrimeBits> next_bits_up() {
    if (reader_ && reader_->holds_words()) return reader_->next(kBatchWords);
    std::optional<PrimeBits> bits;
    state_.solver.with_engine({}, [&](const Engine& engine) {
      if (reader_) bits = reader_->next(kBatchWords);
      if (!bits && unsieved_) bits = start_stretch_up(engine).next(kBatchWords);
    });
    return bits;
  }

  WordReader& start_stretch_up(const Engine& engine) {
    const Range stretch = first_words(*unsieved_, stretch_words_);
    reader_.reset();
    sieve_.reset();  // first, so that the next sieve can have its memory
    sieve_ = engine.source->prepare(stretch, Need::kBits);
    unsieved_ = unsieved_->after(stretch);
    stretch_words_ = std::min(kGrowth * stretch_words_, u64{1} << 48);
    return reader_.emplace(*sieve_, stretch);
  }

  // Removes the last words of a range, and returns them.
  static Range take_last_words(std::optional<Range>& range, u64 words) {
    const Range all = *range;
    const u64 last_word = all.stop / kWordWidth;
    const u64 start =
        std::max(all.start, (last_word - std::min(last_word, words - 1)) * kWordWidth);
    range = start == all.start ? std::nullopt : std::optional(Range{all.start, start - 1});
    return {start, all.stop};
  }

  std::optional<PrimeBits> next_bits_down() {
    if (!untaken_ && !unsieved_) return std::nullopt;
    if (!untaken_)
      state_.solver.with_engine({}, [&](const Engine& engine) { hold_stretch(engine); });
    return held_.within(take_last_words(untaken_, kBatchWords));
  }

  // A sieve only runs upwards, so a whole stretch is held. High ones are longer, as they must repay
  // making more sieving primes.
  void hold_stretch(const Engine& engine) {
    const u64 most_bytes =
        std::min(std::clamp<u64>(square_root(unsieved_->stop), 2 * kMiB, 64 * kMiB),
                 engine.memory_cap.value_or(kMaxU64) / 4);
    std::optional<Range> rest = unsieved_;
    const Range stretch = take_last_words(rest, stretch_words_);
    words_.clear();
    words_.reserve(words_covering(stretch));
    const std::unique_ptr<PreparedSieve> sieve = engine.source->prepare(stretch, Need::kBits);
    for (WordReader reader(*sieve, stretch);
         const std::optional<PrimeBits> bits = reader.next(kMaxU32);)
      words_.insert(words_.end(), bits->words, bits->words + bits->size());
    held_ = {stretch, words_.data()};
    untaken_ = stretch;
    unsieved_ = rest;
    stretch_words_ = std::min(kGrowth * stretch_words_, most_bytes / sizeof(u64) + 1);
  }

  SieveState state_;
  bool descends_;
  cpu::VectorPath path_ = cpu::available_paths().front();
  std::optional<Range> unsieved_;
  u64 stretch_words_ = 32;
  std::vector<u64> batch_ = std::vector<u64>(64 * kBatchWords + cpu::VectorPath::kSparePrimes);

  // For ascending.
  std::unique_ptr<PreparedSieve> sieve_;
  std::optional<WordReader> reader_;

  // For descending.
  std::vector<u64> words_;
  PrimeBits held_;
  std::optional<Range> untaken_;
};

}  // namespace detail

std::shared_ptr<detail::PrimeSource> PrimeRange::open() const {
  return std::make_shared<detail::PrimeSource>(Range{start_, stop_}, options_, false);
}

std::shared_ptr<detail::PrimeSource> PrimeRange::open_reversed() const {
  return std::make_shared<detail::PrimeSource>(Range{start_, stop_}, options_, true);
}

Sieve::Batch PrimeRange::Iterator::next_batch(detail::PrimeSource& source) {
  return source.next_batch();
}

}  // namespace warpsieve
