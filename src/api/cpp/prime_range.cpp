// The lazy ranges. Each sieves ever longer stretches, so that a loop that ends early has cost
// little.
#include <algorithm>

#include "api/cpp/options.hpp"
#include "api/solver.hpp"
#include "matches/windows.hpp"
#include "sieve/chunks.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "sieve/word_reader.hpp"

namespace warpsieve {
namespace detail {

class PrimeWalk {
 public:
  PrimeWalk(const Request& request, SolverOptions options, bool descends)
      : request_(request),
        selection_(request.checked(
            {.question = "a lazy range", .wide_range = false, .checkpoint = false})),
        most_bytes_(std::min(64 * kMiB, options.memory_bytes.value_or(kMaxU64) / 4)),
        solver_(std::move(options)),
        descends_(descends) {
    if (request.progress) throw RequestError("a lazy range takes no progress");
    if (request.is_empty()) return;
    // A stretch has the matches that start in it, so that none is lost between two.
    request_.by_first = request.tuplet.has_value();
    if (const std::optional<WideRange> starts = selection_.starts_in(request.range))
      unsieved_ = starts->narrow();
  }

  /// It is empty only at the end.
  Sieve::Batch next_batch() {
    const std::span<u64> batch = selection_.is_primes() ? next_primes() : next_members();
    if (descends_) std::ranges::reverse(batch);
    return batch;
  }

 private:
  static constexpr u64 kBatchWords = 128;  // whose primes stay in the L1 cache
  static constexpr u64 kGrowth = 8;
  static constexpr u64 kMostWords = u64{1} << 48;

  std::span<u64> next_members() {
    for (batch_.clear(); batch_.empty() && unsieved_;) {
      request_.range = take_stretch_of_matches();
      solver_.list(with_narrow_members(request_), [&](Sieve::Batch members) {
        batch_.insert(batch_.end(), members.begin(), members.end());
      });
    }
    return batch_;
  }

  // All its members are held at once, so it is shortened until they should fit.
  Range take_stretch_of_matches() {
    for (;; stretch_words_ /= 2) {
      std::optional<Range> rest = unsieved_;
      const Range stretch = descends_ ? take_last_words(rest, stretch_words_)
                                      : take_first_words(rest, stretch_words_);
      const double members = selection_.size() * expected_matches(selection_.by_first(), stretch);
      if (members * sizeof(u64) > most_bytes_ && stretch_words_ > 1) continue;
      unsieved_ = rest;
      stretch_words_ = std::min(kGrowth * stretch_words_, kMostWords);
      return stretch;
    }
  }

  std::span<u64> next_primes() {
    u64* end = batch_.data();
    while (end == batch_.data()) {
      const std::optional<PrimeBits> bits = descends_ ? next_bits_down() : next_bits_up();
      if (!bits) break;
      for (const u64 prime : kPrimesWithoutBits) {
        if (bits->range.contains(prime)) *end++ = prime;
      }
      end = path_.write_primes(*bits, end);
    }
    return {batch_.data(), end};
  }

  std::optional<PrimeBits> next_bits_up() {
    if (reader_ && reader_->holds_words()) return reader_->next(kBatchWords);
    std::optional<PrimeBits> bits;
    solver_.with_engine({}, [&](const Engine& engine) {
      if (reader_) bits = reader_->next(kBatchWords);
      if (!bits && unsieved_) bits = start_stretch_up(engine).next(kBatchWords);
    });
    return bits;
  }

  WordReader& start_stretch_up(const Engine& engine) {
    std::optional<Range> rest = unsieved_;
    const Range stretch = take_first_words(rest, stretch_words_);
    reader_.reset();
    sieve_.reset();  // first, so that the next sieve can have its memory
    sieve_ = engine.source->prepare(stretch, Need::kBits);
    unsieved_ = rest;
    stretch_words_ = std::min(kGrowth * stretch_words_, kMostWords);
    return reader_.emplace(*sieve_, stretch);
  }

  // Removes the first words of a range, and returns them.
  static Range take_first_words(std::optional<Range>& range, u64 words) {
    const Range first = first_words(*range, words);
    range = range->after(first);
    return first;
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
    if (!untaken_) solver_.with_engine({}, [&](const Engine& engine) { hold_stretch(engine); });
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

  Request request_;
  Selection selection_;
  u64 most_bytes_;  // of the members of a stretch
  Solver solver_;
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

std::shared_ptr<detail::PrimeWalk> PrimeRange::open() const {
  SolverOptions options = solver_options(options_);
  if (options.engine == EngineChoice::kAuto) options.engine = EngineChoice::kCpu;
  return std::make_shared<detail::PrimeWalk>(request_for(start_, stop_, selection_),
                                             std::move(options), descends_);
}

Sieve::Batch PrimeRange::Iterator::next_batch(detail::PrimeWalk& walk) { return walk.next_batch(); }

}  // namespace warpsieve
