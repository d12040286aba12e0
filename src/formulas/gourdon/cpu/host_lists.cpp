// Two passes sieve the odd numbers in blocks. The first finds the members, so that the lists can be
// given their exact room, and the second writes them.
#include "formulas/gourdon/cpu/host_lists.hpp"

#include <atomic>
#include <ranges>
#include <span>

#include "platform/clones.hpp"
#include "platform/threads.hpp"

namespace warpsieve::gourdon {
namespace {

constexpr u32 kBlockWords = 192;
constexpr u32 kCells = 32 * kBlockWords;  // a cell for each odd number
constexpr u64 kBlocksPerThread = 16;      // fewer do not repay starting one

// A cell's least factor is that prime's index, or one of these.
constexpr i32 kNoMember = 0;
constexpr i32 kNoFactor = 1 << 30;

struct Cells {
  void sieve(u64 after, u64 block, std::span<const TablePrime> primes, bool needs_weights) {
    low = after + block * 2 * kCells;
    least.fill(kNoFactor);
    weights.fill(0);
    // Going down leaves the least factor in each cell.
    for (auto index = static_cast<u32>(primes.size()); index-- > 0;) {
      const TablePrime prime = primes[index];
      const u64 first =
          first_cell(divide_by(low, prime.value, prime.reciprocal).quotient, prime.value, 3);
      for (u64 cell = first; cell < kCells; cell += prime.value)
        least[cell] = static_cast<i32>(kTinyPrimes + index);
      if (!needs_weights) continue;
      for (u64 cell = first; cell < kCells; cell += prime.value)
        weights[cell] += prime.factor_weight;
    }
    for (const TablePrime& prime : primes) {
      const u64 cofactor = divide_by(low, prime.value, prime.reciprocal).quotient;
      exclude(divide_by(cofactor, prime.value, prime.reciprocal).quotient,
              u64{prime.value} * prime.value, 1);
    }
    for (const u32 prime : {3, 5, 7, 11, 13, 17, 19}) exclude(low / prime, prime, 3);
  }

  // Sets a bit for each cell whose least factor lies in a range, up to the limit.
  void find(i32 first, i32 last, u64 limit, RankWord* words) const {
    std::array<u8, kCells> flags;
    for (u32 cell = 0; cell < kCells; ++cell)
      flags[cell] = least[cell] >= first && least[cell] <= last ? 1 : 0;
    const u64 wanted = limit < low ? 0 : std::min<u64>((limit - low + 1) / 2, kCells);
    std::fill(flags.begin() + wanted, flags.end(), 0);
    for (u32 word = 0; word < kBlockWords; ++word) {
      u32 bits = 0;
      for (u32 byte = 0; byte < 4; ++byte) {
        u64 eight = 0;
        std::memcpy(&eight, &flags[32 * word + 8 * byte], sizeof(eight));
        bits |= static_cast<u32>(eight * 0x0102'0408'1020'4080 >> 56) << 8 * byte;
      }
      words[word].bits = bits;
    }
  }

  // The cell of the first odd multiple above `low`, given low / factor.
  u64 first_cell(u64 cofactor, u64 factor, u64 least_cofactor) const {
    return (std::max((cofactor + 1) | 1, least_cofactor) * factor - low) / 2;
  }

  void exclude(u64 cofactor, u64 factor, u64 least_cofactor) {
    for (u64 cell = first_cell(cofactor, factor, least_cofactor); cell < kCells; cell += factor)
      least[cell] = kNoMember;
  }

  u64 low = 0;
  std::array<i32, kCells> least;
  std::array<u16, kCells> weights;
};

WARPSIEVE_POPCOUNT_CLONES void fill_ranks(std::span<RankWord> words) {
  u32 members = 0;
  for (RankWord& word : words) {
    word.before = members;
    members += count_ones(word.bits);
  }
}

// Calls `visit(index, cell)` for each member of a list in one block.
template <class Visit>
void for_each_member(const NumberList& list, u64 block, Visit visit) {
  const RankWord* const words = list.ranks + block * kBlockWords;
  u32 index = words->before;
  for (u32 word = 0; word < kBlockWords; word += 2) {
    for_each_one(u64{words[word + 1].bits} << 32 | words[word].bits,
                 [&](u32 bit) { visit(index++, 32 * word + bit); });
  }
}

}  // namespace

HostLists::HostLists(const Plan& plan, Slab slab, const ListFloors& floors, u32 threads)
    : lists_(1 + floors.size) {
  const u64 limit = slab.last;
  const std::vector<TablePrime> primes = plan.table_primes(limit);
  const u64 blocks = divide_up(rank_words_for(slab.width()), kBlockWords);
  const u64 table_words = blocks * kBlockWords;
  threads = static_cast<u32>(std::clamp<u64>(blocks / kBlocksPerThread, 1, threads));

  ranks_ = Pages(lists_.size() * table_words * sizeof(RankWord));
  const auto ranks_of = [&](u64 table) { return ranks_.data<RankWord>() + table * table_words; };
  parallel_for(blocks, threads, [&](u64 block) {
    Cells cells;
    cells.sieve(slab.after, block, primes, false);
    cells.find(kNoFactor, kNoFactor, limit, ranks_of(0) + block * kBlockWords);
    for (u32 list = 0; list < floors.size; ++list)
      cells.find(static_cast<i32>(floors.indices[list]), kNoFactor - 1, limit,
                 ranks_of(1 + list) + block * kBlockWords);
  });

  std::vector<u64> sizes;
  u64 bytes = 0;
  for (u64 table = 0; table < lists_.size(); ++table) {
    fill_ranks({ranks_of(table), table_words});
    lists_[table].ranks = ranks_of(table);
    lists_[table].slab = slab;
    if (table != 0) lists_[table].floor = floors.indices[table - 1];
    sizes.push_back(round_up(lists_[table].rank(limit) + u64{kSpareEntries}, 2U));
    bytes += sizes.back() * (sizeof(u32) + (table == 0 ? 0 : sizeof(Tag)));
  }
  entries_ = Pages(bytes);
  std::vector<u32*> numbers;
  for (u32* next = entries_.data<u32>(); CompositeList & list : lists_) {
    const u64 size = sizes[numbers.size()];
    list.numbers = next;
    if (!numbers.empty()) list.tags = reinterpret_cast<Tag*>(next + size);
    numbers.push_back(next);
    next += list.tags != nullptr ? size + size / 2 : size;
  }

  parallel_for(blocks, threads, [&](u64 block) {
    const u64 first = slab.after + block * 2 * kCells + 1;
    for_each_member(lists_[0], block, [&](u32 index, u32 cell) {
      numbers[0][index] = static_cast<u32>(std::max<u64>(first + u64{2} * cell, 2));
    });
    if (floors.size == 0) return;
    Cells cells;
    cells.sieve(slab.after, block, primes, true);
    for (u64 table = 1; table < lists_.size(); ++table) {
      auto* const tags = reinterpret_cast<Tag*>(numbers[table] + sizes[table]);
      for_each_member(lists_[table], block, [&](u32 index, u32 cell) {
        const u64 number = first + u64{2} * cell;
        numbers[table][index] = static_cast<u32>(number);
        tags[index] = make_tag(cells.least[cell] - lists_[table].floor,
                               is_mu_negative(number, cells.weights[cell]));
      });
    }
  });
}

}  // namespace warpsieve::gourdon
