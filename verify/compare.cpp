#include "verify/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "folds/on_host.hpp"
#include "verify/judges.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::verify {
namespace {

// The judge's words, read in order but in pieces of any size.
class JudgedWords {
 public:
  JudgedWords(Engine& judge, Range range) : judge_(judge), unread_(range), range_(range) {}

  // At least one word, and at most `most`.
  std::span<const u64> next(u64 most) {
    if (taken_ == words_.size()) read_chunk();
    const auto words = std::span(words_).subspan(taken_, std::min(most, words_.size() - taken_));
    taken_ += words.size();
    return words;
  }

  u64 primes() const {
    return with_bits_ +
           std::ranges::count_if(kPrimesWithoutBits, [&](u64 p) { return range_.contains(p); });
  }

 private:
  void read_chunk() {
    if (words_.empty())
      judge_.prepare(range_, Need::kBits);  // not before the engine has accepted the job
    const Range chunk = cut_at_word(judge_.next_chunk(unread_.value()), *unread_);
    unread_ = unread_->after(chunk);
    words_.clear();
    taken_ = 0;
    judge_.bits(chunk, [&](const PrimeBits& bits) {
      words_.insert(words_.end(), bits.words, bits.words + bits.size());
      with_bits_ += fold_on_host(bits, FindEnds{}, judge_.threads()).summary.primes;
    })();
  }

  Engine& judge_;
  std::optional<Range> unread_;
  Range range_;
  std::vector<u64> words_;
  u64 taken_ = 0;
  u64 with_bits_ = 0;
};

Mismatch describe_bit(u64 number, bool engine_says_prime, Range range) {
  const char* claim = engine_says_prime ? "prime" : "composite";
  if (!range.contains(number))
    return {std::to_string(number), "outside the range, but its bit is set"};
  return {std::to_string(number),
          is_prime_by_gmp(number) == engine_says_prime
              ? fmt::format("{} by the engine and by GMP, so the reference is wrong", claim)
              : fmt::format("{} by the engine, which GMP shows to be wrong", claim)};
}

}  // namespace

void Comparison::record(const std::string& subject, const std::string& found,
                        const std::string& expected) {
  ++checks;
  if (found != expected)
    fail([&] { return Mismatch{subject, fmt::format("found {}, expected {}", found, expected)}; });
}

void Comparison::record(const std::string& subject, u64 found, u64 expected) {
  record(subject, std::to_string(found), std::to_string(expected));
}

std::unique_ptr<Engine> make_judge_for(const Engine& engine) {
  if (engine.name() == "reference") return make_gmp_engine(engine.threads());
  return make_reference_engine(engine.threads(), std::nullopt);
}

Comparison compare_bits(Engine& engine, Engine& judge, const Job& job) {
  Comparison comparison;
  JudgedWords judged(judge, job.range);
  read_bits(engine, {job.range}, [&](const PrimeBits& bits) {
    for (u32 word = 0; word < bits.size();) {
      for (const u64 expected : judged.next(bits.size() - word)) {
        for (u64 wrong = bits.words[word] ^ expected; wrong != 0; wrong &= wrong - 1) {
          const u32 bit = lowest_one(wrong);
          comparison.fail([&] {
            return describe_bit(bits.number_at(word, bit), (expected >> bit & 1) == 0, job.range);
          });
        }
        ++word;
      }
      if (job.progress) job.progress(first_words(bits.range, word));
    }
    comparison.checks += u64{64} * bits.size();
  });
  comparison.primes = count_primes(engine, job.range);
  comparison.record("the count", comparison.primes, judged.primes());
  return comparison;
}

Comparison compare_known(Engine& engine, u64 stop, const ProgressCallback& progress) {
  Comparison comparison;
  u64 next = 0;
  for (const KnownValue& known : known_values(stop)) {
    if (next <= known.x) comparison.primes += count_primes(engine, {next, known.x}, progress);
    next = known.x + 1;
    comparison.record(fmt::format("pi({})", known.x), comparison.primes, known.primes);
  }
  return comparison;
}

}  // namespace warpsieve::verify
