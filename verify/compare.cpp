#include "verify/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sieve/host_folds.hpp"
#include "sieve/word_reader.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::verify {
namespace {

Mismatch describe_bit(u64 number, bool engine_says_prime, Range range) {
  const char* claim = engine_says_prime ? "prime" : "composite";
  if (!range.contains(number))
    return {std::to_string(number), "outside the range, but its bit is set"};
  return {std::to_string(number),
          is_prime_by_gmp(number) == engine_says_prime
              ? fmt::format("{} by the engine and by GMP, so the reference is wrong", claim)
              : fmt::format("{} by the engine, which GMP shows to be wrong", claim)};
}

void add_names(std::string& names, const std::string& more) {
  if (names.find(more) == std::string::npos) names += (names.empty() ? "" : ", ") + more;
}

}  // namespace

void Comparison::add(const Comparison& later) {
  checks += later.checks;
  failed_checks += later.failed_checks;
  bits += later.bits;
  primes += later.primes;
  oracle_primes += later.oracle_primes;
  mismatches.insert(mismatches.end(), later.mismatches.begin(), later.mismatches.end());
  mismatches.resize(std::min(mismatches.size(), kMismatchesKept));
  add_names(engine, later.engine);
  add_names(against, later.against);
}

void Comparison::record(const std::string& subject, const std::string& found,
                        const std::string& expected) {
  ++checks;
  if (found != expected)
    fail([&] { return Mismatch{subject, fmt::format("found {}, expected {}", found, expected)}; });
}

void Comparison::record(const std::string& subject, u64 found, u64 expected) {
  record(subject, std::to_string(found), std::to_string(expected));
}

std::unique_ptr<Engine> make_oracle_for(const Engine& engine) {
  if (engine.name() == "reference") return make_gmp_engine(engine.threads());
  return make_reference_engine(engine.threads(), std::nullopt);
}

Comparison compare_bits(Engine& engine, Engine& judge, const Job& job) {
  Comparison comparison;
  comparison.oracle_primes = count_primes_without_bits(job.range);
  WordReader reader(judge, job.range);
  read_bits(engine, {job.range}, [&](const PrimeBits& bits) {
    for (u32 word = 0; word < bits.size();) {
      const PrimeBits judged = reader.next(bits.size() - word).value();
      for (const u64 expected : std::span(judged.words, judged.size())) {
        for (u64 wrong = bits.words[word] ^ expected; wrong != 0; wrong &= wrong - 1) {
          const u32 bit = lowest_one(wrong);
          comparison.fail([&] {
            return describe_bit(bits.number_at(word, bit), (expected >> bit & 1) == 0, job.range);
          });
        }
        ++word;
      }
      comparison.oracle_primes += fold_on_host(judged, FindEnds{}, judge.threads()).summary.primes;
      if (job.progress) job.progress(judged.range);
    }
    comparison.bits += u64{64} * bits.size();
  });
  comparison.checks = comparison.bits;
  comparison.engine = describe(engine);  // a count's kernel may depend on how the job was cut
  comparison.against = describe(judge);
  comparison.primes = count_primes(engine, job.range);
  return comparison;
}

}  // namespace warpsieve::verify
