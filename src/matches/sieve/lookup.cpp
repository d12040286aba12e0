#include "matches/sieve/index_sieve.hpp"

#include <limits>

#include "matches/sieve/wheel_sieve.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::patterns {
namespace {

constexpr u64 kBlockIndices = 1U << 18;
constexpr u64 kWindowWords = 1U << 16;

// Members share the bits of one sieve if they move together, are near, and use enough of the bits.
bool share_bits(const Members& members, Range indices) {
  constexpr u64 kLongestStride = 1024;
  const u128 stride = members.front().stride;
  return members.greatest_at(indices.stop) <= kMaxU64 && stride <= kLongestStride &&
         std::ranges::count(members, stride, &Member::stride) == std::ssize(members) &&
         members.greatest_at(0) - members.least_at(0) <= u128{kWindowWords} * kWordWidth;
}

Range numbers_at(const Members& members, Range indices) {
  return WideRange(members.least_at(indices.start), members.greatest_at(indices.stop))
      .narrow()
      .value();
}

// Calls `visit` with each index of a class of the wheel, in order.
template <class Visit>
void for_each_on_wheel(const PatternWheel& wheel, Range indices, Visit visit) {
  const u64 base = round_down(indices.start, wheel.modulus);
  for (u64 turn = 0; turn <= indices.stop - base; turn += wheel.modulus) {
    for (const u64 residue : wheel.residues) {
      const u64 offset = turn + residue;
      if (offset >= indices.start - base && offset <= indices.stop - base) visit(base + offset);
    }
  }
}

class Tester final : public IndexSieve {
 public:
  Tester(std::shared_ptr<PrimeSource> source, const Indexing& indexing, u32 wheel_limit)
      : source_(std::move(source)),
        numbering_(indexing.numbering),
        members_(indexing.members.distinct()),
        wheel_(members_, wheel_limit) {}

  void list(const Stretch& indices, const ListSink& sink) override {
    for (std::optional<Range> rest = indices.range; rest;) {
      const Range block = rest->first(kBlockIndices);
      std::vector<u64> found;
      for_each_on_wheel(wheel_, block, [&](u64 index) { found.push_back(index); });
      for (const Member member : members_) keep_primes(member, found);
      numbering_.apply(found);
      if (!found.empty()) sink.on_host(found);
      if (indices.progress) indices.progress(block);
      rest = rest->after(block);
    }
  }

  double chunk_width() const override { return kBlockIndices; }

 private:
  void keep_primes(Member member, std::vector<u64>& indices) const {
    if (indices.empty()) return;
    std::vector<u128> numbers(indices.size());
    std::ranges::transform(indices, numbers.begin(), [&](u64 index) { return member.at(index); });
    std::vector<u8> answers(numbers.size());
    source_->test_wide(numbers, answers);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (answers[i] != 0) indices[kept++] = indices[i];
    }
    indices.resize(kept);
  }

  std::shared_ptr<PrimeSource> source_;
  Numbering numbering_;
  Members members_;
  PatternWheel wheel_;
};

struct LatestBits {
  u64 origin = 0;
  std::vector<u64> words;

  bool holds(u64 number) const {
    static constexpr auto kBitOfOffset = [] {
      std::array<u64, kWordWidth> bits{};
      for (u32 offset = 0; offset < kWordWidth; ++offset) bits[offset] = bit_of_offset(offset);
      return bits;
    }();
    return (words[(number - origin) / kWordWidth] & kBitOfOffset[(number - origin) % kWordWidth]) !=
           0;
  }

  void drop_below(u64 number) {
    const u64 dropped = std::min<u64>((number - origin) / kWordWidth, words.size());
    words.erase(words.begin(), words.begin() + static_cast<i64>(dropped));
    origin += dropped * kWordWidth;
  }
};

class BitLookup final : public IndexSieve {
 public:
  BitLookup(const Engine& engine, Numbering numbering, const Members& members, Range indices)
      : source_(engine.source),
        sieve_(source_->prepare(numbers_at(members, indices), Need::kBits)),
        numbering_(numbering),
        members_(members),
        wheel_(members, kLargestLookupWheelPrime),
        threads_(engine.threads),
        chunk_width_(usual_chunk_width(*sieve_, numbers_at(members, indices)) /
                     static_cast<double>(members.front().stride)) {}

  void list(const Stretch& indices, const ListSink& sink) override {
    const Range numbers = numbers_at(members_, indices.range);
    const Member greatest{members_.greatest_at(0), members_.front().stride};
    LatestBits window{round_down(numbers.start, kWordWidth)};
    std::optional<Range> rest = indices.range;

    read_bits(*sieve_, {numbers}, [&](const PrimeBits& piece) {
      for (std::optional<Range> unread = piece.range; unread && rest;) {
        const PrimeBits bits = piece.within(first_words(*unread, kWindowWords));
        unread = unread->after(bits.range);
        window.words.insert(window.words.end(), bits.words, bits.words + bits.size());
        if (bits.range.stop < greatest.at(rest->start)) continue;

        const Range known{rest->start,
                          static_cast<u64>((bits.range.stop - greatest.first) / greatest.stride)};
        look_up(window, known, sink);
        if (indices.progress) indices.progress(known);
        rest = rest->after(known);
        if (rest) window.drop_below(members_.least_at(rest->start));
      }
    });
  }

  double chunk_width() const override { return chunk_width_; }

 private:
  void look_up(const LatestBits& window, Range indices, const ListSink& sink) const {
    std::vector<std::vector<u64>> blocks((indices.stop - indices.start) / kBlockIndices + 1);
    parallel_for(blocks.size(), threads_, [&](u64 block) {
      const Range own =
          Range{indices.start + block * kBlockIndices, indices.stop}.first(kBlockIndices);
      std::vector<u64> found((kBlockIndices / wheel_.modulus + 2) * wheel_.residues.size());
      std::size_t size = 0;
      // Which numbers are prime cannot be predicted, so this has no branch.
      for_each_on_wheel(wheel_, own, [&](u64 index) {
        bool matches = true;
        for (const Member member : members_) matches &= window.holds(member.at(index));
        found[size] = numbering_.at(index);
        size += matches ? 1 : 0;
      });
      blocks[block].assign(found.begin(), found.begin() + static_cast<i64>(size));
    });
    for (const std::vector<u64>& found : blocks) {
      if (!found.empty()) sink.on_host(found);
    }
  }

  std::shared_ptr<PrimeSource> source_;
  std::unique_ptr<PreparedSieve> sieve_;
  Numbering numbering_;
  Members members_;
  PatternWheel wheel_;
  u32 threads_;
  double chunk_width_;
};

}  // namespace

std::unique_ptr<IndexSieve> make_lookup(const Engine& engine, const Indexing& indexing,
                                        Range indices) {
  const Members members = indexing.members.distinct();
  if (share_bits(members, indices))
    return std::make_unique<BitLookup>(engine, indexing.numbering, members, indices);
  return std::make_unique<Tester>(engine.source, indexing, kLargestLookupWheelPrime);
}

std::unique_ptr<IndexSieve> make_tester(const Engine& engine, const Indexing& indexing) {
  return std::make_unique<Tester>(engine.source, indexing, 1);
}

double lookup_seconds(const Engine& cpu, const Members& members, Range indices, Usage usage) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  if (!share_bits(members, indices)) return kNever;
  const PatternWheel wheel(members, kLargestLookupWheelPrime);
  const double lookups = indices.width() * members.size() * wheel.residues.size() / wheel.modulus;
  // Each call starts the sieve again.
  const double calls = std::max(indices.width() / usage.widest_stretch, 1.0);
  const Range last_call{
      indices.stop - static_cast<u64>((indices.stop - indices.start) / calls * 0.99), indices.stop};
  try {
    return calls * cpu::sieving_seconds(numbers_at(members, last_call), Need::kBits, cpu.threads,
                                        cpu.memory_cap) +
           1e-9 * kLookupCost * lookups / cpu.threads;
  } catch (const MachineError&) {
    return kNever;  // it does not fit the memory
  }
}

}  // namespace warpsieve::patterns
