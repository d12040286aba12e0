#include "matches/bit_matches.hpp"

#include <deque>
#include <numeric>

#include "matches/phases.hpp"
#include "math/primality/is_prime.hpp"
#include "platform/clones.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve {
namespace {

// Fewer words than this are not worth a thread. Their numbers also fit its L2 cache.
constexpr u32 kSliceWords = HostReduction::kTaskWords;

WARPSIEVE_POPCOUNT_CLONES u64 mask_slice(PrimeBits bits, MatchMask mask, u32 begin, u64* out) {
  u64 count = 0;
  u32 phase = mask.phase_of(bits, begin);
  for (u32 word = begin, end = std::min(begin + kSliceWords, bits.size()); word < end; ++word) {
    const u64 next = word + 1 < bits.size() ? bits.words[word + 1] : 0;
    const u64 matches = mask.k == 0 ? mask.of<true>(bits, word, phase, next)
                                    : mask.of<false>(bits, word, phase, next);
    if (out != nullptr) out[word] = matches;
    count += count_ones(matches);
    phase = phase + 1 == mask.period ? 0 : phase + 1;
  }
  return count;
}

// Returns the number of matches, and writes their bits unless `out` is null.
u64 apply(const MatchMask& mask, const PrimeBits& bits, u32 threads, u64* out) {
  std::atomic<u64> count = 0;
  parallel_for(divide_up(bits.size(), kSliceWords), threads,
               [&](u64 slice) { count += mask_slice(bits, mask, slice * kSliceWords, out); });
  return count;
}

void append_bits(const PrimeBits& bits, u32 threads, const std::function<u64*(u64 count)>& grow) {
  std::vector<u64> starts(divide_up(bits.size(), kSliceWords) + 1);
  const auto slice_at = [&](u64 index) { return words_of(bits, index * kSliceWords, kSliceWords); };
  for (std::size_t index = 0; index + 1 < starts.size(); ++index)
    starts[index + 1] = starts[index] + cpu::count_bits(slice_at(index));
  u64* const out = grow(starts.back());
  parallel_for(starts.size() - 1, threads,
               [&](u64 index) { cpu::write_primes(slice_at(index), out + starts[index]); });
}

// The bits of a piece that lie in a part of it. A part that ends within a word is copied.
PrimeBits part_of(const PrimeBits& bits, Range part, std::vector<u64>& copy) {
  const bool is_whole = (part.start == bits.range.start || part.start % kWordWidth == 0) &&
                        (part.stop == bits.range.stop || (part.stop + 1) % kWordWidth == 0);
  const PrimeBits own = bits.within(part);
  if (is_whole) return own;
  copy.assign(own.words, own.words + own.size());
  clear_outside(part, copy.data());
  return {part, copy.data()};
}

std::optional<Range> ends_of(const PrimeBits& bits) {
  u32 first = 0;
  u32 last = bits.size() - 1;
  while (first <= last && bits.words[first] == 0) ++first;
  if (first > last) return std::nullopt;
  while (bits.words[last] == 0) --last;
  return Range{bits.number_at(first, lowest_one(bits.words[first])),
               bits.number_at(last, highest_one(bits.words[last]))};
}

bool has_offset(const Pattern& pattern, u32 offset) {
  return std::ranges::count(pattern, offset, &LinearForm::b) != 0;
}

void describe_run(const Pattern& pattern, u32 diameter, MatchMask& mask) {
  for (u32 first = 0; first < 8; ++first) {
    const u32 start = offset_of_bit(first);
    const auto has_bit = [&](LinearForm form) { return bit_of_offset(start + form.b) != 0; };
    if (!std::ranges::all_of(pattern, has_bit)) continue;
    mask.run_starts |= 1U << first;
    for (u32 distance = 1; offset_of_bit(first + distance) <= start + diameter; ++distance) {
      mask.run[distance].matters |= 1U << first;
      if (has_offset(pattern, offset_of_bit(first + distance) - start))
        mask.run[distance].is_prime |= 1U << first;
      mask.run_length = std::max(mask.run_length, distance + 1);
    }
  }
}

class HostBits final : public BitMatches {
 public:
  HostBits(const Engine& engine, const Window& window, const Usage& usage, bool sieves = true)
      : BitMatches(
            engine, window, usage,
            sieves ? engine.source->prepare(*window.starts, need_for(window, usage)) : nullptr) {}

  u64 count_in(const PrimeBits& bits) const {
    return apply(mask_for(bits.range, classes_.data()), bits, engine_.threads, nullptr);
  }

 private:
  void read(const Stretch& stretch, const BitSink& sink) {
    if (window_.is_primes()) return read_bits(*sieve_, stretch, sink);
    read_bits(*sieve_, stretch, [&](const PrimeBits& bits) {
      masked_.resize(std::max<u64>(masked_.size(), bits.size()));
      apply(mask_for(bits.range, classes_.data()), bits, engine_.threads, masked_.data());
      sink({bits.range, masked_.data()});
    });
  }

  void count_masked(const Stretch& stretch, const Limit& limit, const CountSink& sink) override {
    read_bits(*sieve_, stretch, [&](const PrimeBits& bits) {
      for_each_piece(bits.range, within(limit),
                     [&](Range part) { sink(part, count_in(part_of(bits, part, copy_))); });
    });
  }

  void list_bits(const Stretch& stretch, const ListSink& sink) override {
    thread_local std::vector<u64>
        spare;  // fresh pages for every call would cost more than the work
    std::vector<u64> list = std::move(spare);
    const u32 words = engine_.threads * kSliceWords;
    read(stretch, [&](const PrimeBits& bits) {
      for (u32 word = 0; word < bits.size(); word += words) {
        u64 size = 0;
        append_bits(words_of(bits, word, words), engine_.threads, [&](u64 count) {
          list.resize(std::max<u64>(list.size(), size = count));
          return list.data();
        });
        if (size != 0) sink.on_host({list.data(), size});
      }
    });
    spare = std::move(list);
  }

  // Many cells are slow to clear and to merge, so they serve several of the sieve's pieces.
  Range piece_from(Range rest, Range sieved, const AnyReducer& reducer) const {
    constexpr u64 kWordsPerByte = 64;
    constexpr u64 kMostWords = (u64{1} << 26) - 1;
    const u64 words = reducer.needs_order ? 1 : kWordsPerByte * reducer.needs(rest.first(1)).bytes;
    rest.stop = std::max(first_words(rest, std::min(words, kMostWords)).stop, sieved.stop);
    const Range allowed = within(reducer.limit)(rest);
    return cut_at_word(allowed, rest).overlap(allowed).value();
  }

  void reduce_bits(const Stretch& stretch, const AnyReducer& reducer) override {
    Range piece;
    std::optional<HostReduction> reduction;
    read(stretch, [&](const PrimeBits& bits) {
      const auto cut = [&](Range rest) {
        if (!reduction) {
          piece = piece_from({rest.start, stretch.range.stop}, rest, reducer);
          reduction.emplace(reducer, piece, engine_.threads);
        }
        return Range{rest.start, std::min(rest.stop, piece.stop)};
      };
      for_each_piece(bits.range, cut, [&](Range part) {
        const PrimeBits own = part_of(bits, part, copy_);
        reduction->add(own);
        if (part.stop != piece.stop) return;
        if (reducer.needs_order) {
          reduction->finish(ends_of(own), [&](Range some) { return own.within(some); });
        } else {
          reduction->finish();
        }
        reduction.reset();
      });
    });
  }

  std::vector<u64> masked_;
  std::vector<u64> copy_;
};

}  // namespace

BitMatches::BitMatches(const Engine& engine, const Window& window, const Usage& usage,
                       std::unique_ptr<PreparedSieve> sieve)
    : Matches(window),
      engine_(engine),
      window_(window),
      sieve_(std::move(sieve)),
      has_head_(!usage.takes_bare_bits) {
  const auto [modulus, residue] = window.selection.residue_class;
  classes_.resize(modulus / std::gcd(modulus, kWordWidth), modulus == 1 ? kMaxU64 : 0);
  for (u64 n = residue; modulus != 1 && n < classes_.size() * kWordWidth; n += modulus)
    classes_[n / kWordWidth] |= bit_of_offset(n % kWordWidth);
}

// A piece's last tuplets may end beyond it, so those few numbers are tested.
MatchMask BitMatches::mask_for(Range piece, const u64* classes) const {
  const Pattern& pattern = window_.selection.patterns.front();
  MatchMask mask{window_.selection.tuplet.value_or(0), classes, static_cast<u32>(classes_.size())};
  const auto diameter = static_cast<u32>(std::ranges::max(pattern, {}, &LinearForm::b).b);
  if (mask.k == 0) describe_run(pattern, diameter, mask);
  for (u64 distance = 1; distance <= diameter; ++distance) {
    const u64 number = piece.stop + distance;
    const u64 bit = bit_of_offset(number % kWordWidth);
    u8 is_prime = bit != 0 && engine_.gpu && is_prime_by_trial_and_test(number) ? 1 : 0;
    if (bit != 0 && !engine_.gpu && engine_.coverage.range.contains(number))
      engine_.source->test({&number, 1}, {&is_prime, 1});
    if (is_prime != 0) mask.beyond[number / kWordWidth - piece.stop / kWordWidth] |= bit;
  }
  return mask;
}

std::optional<Stretch> BitMatches::after_head(
    const Stretch& starts, const std::function<void(u64 n, bool matches)>& visit) const {
  const Selection& selection = window_.selection;
  Stretch rest = starts;
  for (u64& n = rest.range.start; has_head_ && n <= kPrimesWithoutBits.back(); ++n) {
    const auto is_prime = [&](LinearForm form) {
      return is_prime_by_trial_and_test(n + u64(form.b));
    };
    const Pattern& pattern = selection.patterns.front();
    bool matches = n % selection.residue_class.modulus == selection.residue_class.residue &&
                   std::ranges::all_of(pattern, is_prime);
    for (u32 offset = 0;
         selection.consecutive && offset < std::ranges::max(pattern, {}, &LinearForm::b).b;
         ++offset)
      matches &= is_prime({1, offset}) == has_offset(pattern, offset);
    visit(n, matches);
    if (n == rest.range.stop) return std::nullopt;
  }
  return rest;
}

void BitMatches::count_starts(const Stretch& starts, const Limit& limit, const CountSink& sink) {
  if (window_.is_primes()) return count_primes(*sieve_, starts, limit, sink);
  const auto visit = [&](u64 n, bool matches) { sink({n, n}, matches ? 1 : 0); };
  if (const std::optional<Stretch> rest = after_head(starts, visit))
    count_masked(*rest, limit, sink);
}

void BitMatches::list_starts(const Stretch& starts, const ListSink& sink) {
  const auto visit = [&](u64 n, bool matches) {
    if (matches) sink.on_host({&n, 1});
  };
  if (const std::optional<Stretch> rest = after_head(starts, visit)) list_bits(*rest, sink);
}

void BitMatches::reduce_starts(const Stretch& starts, const AnyReducer& reducer) {
  const auto visit = [&](u64 n, bool matches) {
    if (!matches) return;
    HostReduction reduction(reducer, {n, n}, 1);
    reduction.add(std::span(&n, 1));
    reduction.finish(Range{n, n});
  };
  if (const std::optional<Stretch> rest = after_head(starts, visit)) reduce_bits(*rest, reducer);
}

std::unique_ptr<Matches> start_on_host(const Engine& engine, const Window& window,
                                       const Usage& usage) {
  return std::make_unique<HostBits>(engine, window, usage);
}

// All kinds share the numbers at which the longest can start. The few others are counted apart.
std::vector<u64> count_tuplets_at_once(const Scheduler& scheduler, Range range,
                                       std::span<const u32> kinds) {
  const Range shared{std::max(range.start, kPrimesWithoutBits.back() + 1),
                     range.stop - Selection::of_tuplets(kLongestMaskedTuplet).reach};
  const auto count = [&](const SieveUnit& unit) {
    std::vector<u64> counts(kinds.size());
    std::deque<HostBits> masks;
    for (const u32 k : kinds)
      masks.emplace_back(unit.engine, Window::of(Selection::of_tuplets(k), range), Usage(), false);
    read_bits(unit.sieve, unit.stretch, [&](const PrimeBits& bits) {
      for (std::size_t i = 0; i < kinds.size(); ++i) counts[i] += masks[i].count_in(bits);
    });
    return Totals<u64>{counts};
  };
  Totals<u64> counts{std::vector<u64>(kinds.size())};
  scheduler.run(sieve_phase({"count several kinds of tuplet", shared}, count), counts);
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const Window all = Window::of(Selection::of_tuplets(kinds[i]), range);
    for (const Range part : {Range{range.start, shared.start - 1}, {shared.stop + 1, range.stop}}) {
      if (part.stop - part.start < kByteWidth && all.within(part).starts)
        counts.cells[i] += HostBits(scheduler.engine(), all.within(part), {}).count({part});
    }
  }
  return counts.cells;
}

void append_primes(const PrimeBits& bits, u32 threads, const std::function<u64*(u64 count)>& grow) {
  for (const u64 prime : kPrimesWithoutBits) {
    if (bits.range.contains(prime)) *grow(1) = prime;
  }
  append_bits(bits, threads, grow);
}

}  // namespace warpsieve
