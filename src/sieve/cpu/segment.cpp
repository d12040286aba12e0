#include "sieve/cpu/segment.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "sieve/cpu/batch_tests.hpp"

namespace warpsieve::cpu {
namespace {

std::span<const SievingPrime> up_to(u32 limit, std::span<const SievingPrime> primes) {
  return {primes.begin(), std::ranges::upper_bound(primes, limit, {}, &SievingPrime::value)};
}

// Removes up to `most` primes from the front, none above `limit`, and returns them.
std::span<const SievingPrime> take(std::span<const SievingPrime>& primes, u32 limit,
                                   std::size_t most = kMaxU32) {
  const std::span taken = up_to(limit, primes.first(std::min(most, primes.size())));
  primes = primes.subspan(taken.size());
  return taken;
}

u64 bits_bytes(const Tuning& tuning) {
  return round_up(tuning.segment_bytes, kStripeBytes) + u64{2} * BlockMarker::margin_bytes(tuning);
}

}  // namespace

Segment::Segment(const VectorPath& path, const Tuning& tuning)
    : path_(path),
      blocks_(path, tuning),
      memory_(bits_bytes(tuning)),
      bytes_(memory_.data() + BlockMarker::margin_bytes(tuning)) {}

u64 Segment::bytes_needed(const Tuning& tuning) {
  return bits_bytes(tuning) + BlockMarker::bytes_needed(tuning);
}

bool Segment::start(const Progression& progression, u64 modulus,
                    std::span<const PatternTable> tables) {
  first_ = progression.first;
  modulus_ = modulus;
  words_ = {reinterpret_cast<u64*>(bytes_), divide_up(progression.end, 64U)};
  if (words_.empty()) return false;
  path_.presieve(tables, first_, {bytes_, words_.size_bytes()});
  return true;
}

// A prime is needed only from its square on. Calls use(band, skipped) for bands of the primes, with
// the whole words of positions that lie below all of their squares.
template <class Use>
void Segment::for_each_band(std::span<const SievingPrime> primes, u32 length, Use use) const {
  constexpr std::size_t kBandSize = 256;
  const auto is_due = [&](const SievingPrime& prime) {
    return u64{prime.value()} * prime.value() <= first_;
  };
  const std::span due(primes.begin(), std::ranges::partition_point(primes, is_due));
  use(due, 0);
  primes = primes.subspan(due.size());
  while (!primes.empty()) {
    const u64 least = primes.front().value();
    const u64 skipped = round_down((least * least - first_) / modulus_, 64U);
    if (skipped >= length) return;
    use(take(primes, kMaxU32, kBandSize), static_cast<u32>(skipped));
  }
}

void Segment::sieve(const Progression& progression, const WheelPrimes& primes, u32 limit) {
  if (!start(progression, primes.modulus, primes.patterns)) return;
  const u32 length = progression.end;
  std::span<const SievingPrime> rest = up_to(limit, primes.marked);

  for (const SievingPrime& prime : take(rest, blocks_.dense_limit(length)))
    blocks_.add_dense(prime.value(), prime.first_hit(first_));
  for_each_band(take(rest, blocks_.medium_limit(length), blocks_.medium_room()), length,
                [&](std::span<const SievingPrime> band, u32 skipped) {
                  const u64 first = first_ + skipped * modulus_;
                  for (const SievingPrime& prime : band)
                    blocks_.add_medium(prime.value(), skipped + prime.first_hit(first));
                });
  blocks_.mark(bytes_, length);

  for_each_band(rest, length, [&](std::span<const SievingPrime> band, u32 skipped) {
    path_.mark_sparse(band, first_ + skipped * modulus_, bytes_ + skipped / 8, length - skipped);
  });
  mark_outside_range(progression);
}

void Segment::sieve(const Progression& progression, u64 modulus,
                    std::span<const PatternTable> tables, const patterns::RootSpan& roots) {
  if (!start(progression, modulus, tables)) return;
  const u32 length = progression.end;
  std::span<const SievingPrime> rest = roots.primes;
  const u32* phase = roots.phases;

  for (const SievingPrime& prime : take(rest, blocks_.dense_limit(length))) {
    for (u32 member = 0; member < roots.members; ++member)
      blocks_.add_dense(prime.value(), patterns::Root{prime, *phase++}.first_hit(first_));
  }
  for (const SievingPrime& prime :
       take(rest, blocks_.medium_limit(length), blocks_.medium_room() / roots.members)) {
    for (u32 member = 0; member < roots.members; ++member)
      blocks_.add_medium(prime.value(), patterns::Root{prime, *phase++}.first_hit(first_));
  }
  blocks_.mark(bytes_, length);

  path_.mark_roots({rest, phase, roots.members}, first_, bytes_, length);
  mark_outside_range(progression);
}

// Positions outside the range are crossed off like composites.
void Segment::mark_outside_range(const Progression& progression) {
  words_.front() |= (1U << progression.begin) - 1;
  if (progression.end % 64 != 0) words_.back() |= kMaxU64 << progression.end % 64;
}

void Segment::store_survivors(std::span<u64> plane) const {
  const auto rest = std::ranges::transform(words_, plane.begin(), std::bit_not<>()).out;
  std::fill(rest, plane.end(), 0);
}

void Segment::cross_off_composites() {
  constexpr std::size_t kBatch = 256;
  std::array<u64, kBatch> numbers{};
  std::array<u8, kBatch> answers{};
  std::size_t size = 0;
  const auto test = [&] {
    test_batch(std::span(numbers).first(size), answers);
    for (std::size_t i = 0; i < size; ++i) {
      const u64 position = (numbers[i] - first_) / modulus_;
      words_[position / 64] |= u64{answers[i] == 0 ? 1U : 0U} << position % 64;
    }
    size = 0;
  };
  for_each_survivor([&](u64 number) {
    numbers[size++] = number;
    if (size == kBatch) test();
  });
  test();
}

void Segment::absorb(const u64* bitmap, u64 first_bit) {
  const u64* const marks = bitmap + first_bit / 64;
  const u64 shift = first_bit % 64;
  const std::span<u64> words = words_;
  if (shift == 0) {
    std::ranges::transform(words, std::span(marks, words.size()), words.begin(), std::bit_or<>());
    return;
  }
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] |= marks[i] >> shift | marks[i + 1] << (64 - shift);
}

}  // namespace warpsieve::cpu
