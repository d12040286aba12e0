#include "sieve/table/table_engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sieve/host_folds.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::tables {
namespace {

constexpr u64 kChunkWords = kMiB;

}  // namespace

TableEngine::TableEngine(const std::string& path, u32 threads)
    : Engine(threads), file_(path), codec_(header().layout) {}

void TableEngine::require_covered(Range range) const {
  if (coverage().contains(range.start) && coverage().contains(range.stop)) return;
  const std::string wanted = range.start == range.stop
                                 ? fmt::format("{}", range.start)
                                 : fmt::format("all of {} to {}", range.start, range.stop);
  throw RequestError(
      fmt::format("{} covers {} to {}, and not {}\nLeave out --table to sieve instead.",
                  file_.name(), coverage().start, coverage().stop, wanted));
}

void TableEngine::prepare(Range job, Need need) {
  require_covered(job);
  need_ = need;
}

Range TableEngine::next_chunk(Range remaining) const {
  return need_ == Need::kCount ? remaining : first_words(remaining, kChunkWords);
}

u64 TableEngine::block_of(u64 number) const {
  return (number - round_down(coverage().start, byte_width(header().layout))) / block_width();
}

Range TableEngine::range_of(u64 block) const {
  const u64 start =
      round_down(coverage().start, byte_width(header().layout)) + block * block_width();
  return {std::max(start, coverage().start),
          Range{start, coverage().stop}.first(block_width()).stop};
}

PrimeBits TableEngine::read(Range range) {
  // The range's outer words may reach past the blocks. Those bits are cleared.
  const u64 margin = codec_.bytes_per_word();
  const u64 first = block_of(range.start);
  const u64 blocks = block_of(range.stop) - first + 1;
  bytes_.resize(std::max(bytes_.size(), blocks * header().block_bytes + 2 * margin));
  file_.read_blocks(first, blocks, &bytes_[margin], threads());

  const u64 first_byte = range_of(first).start / byte_width(header().layout);
  words_.resize(words_covering(range));
  codec_.decode(&bytes_[margin + range.start / kWordWidth * margin - first_byte], words_,
                threads());
  clear_outside(range, words_.data());
  return {range, words_.data()};
}

u64 TableEngine::count_by_reading(Range range) {
  return fold_on_host(read(range), FindEnds{}, 1).summary.primes + count_primes_without_bits(range);
}

Pending<u64> TableEngine::count(Range chunk) {
  return [this, chunk] {
    const u64 first = block_of(chunk.start);
    const u64 last = block_of(chunk.stop);
    if (first == last) return count_by_reading(chunk);
    return count_by_reading({chunk.start, range_of(first).stop}) + file_.count_before(last) -
           file_.count_before(first + 1) + count_by_reading({range_of(last).start, chunk.stop});
  };
}

Pending<void> TableEngine::bits(Range chunk, BitSink sink) {
  return [this, chunk, sink = std::move(sink)] { sink(read(chunk)); };
}

void TableEngine::test(std::span<const u64> numbers, std::span<u8> answers) {
  std::vector<std::pair<u64, std::size_t>> in_order;
  for (const u64 number : numbers) {
    require_covered({number, number});
    in_order.emplace_back(number, in_order.size());
  }
  std::ranges::sort(in_order);
  std::optional<PrimeBits> block;
  for (const auto& [number, index] : in_order) {
    if (!block || !block->range.contains(number)) block = read(range_of(block_of(number)));
    const u32 offset = number % kWordWidth;
    const u64 own_bit = bits_below(offset + 1) ^ bits_below(offset);
    const bool has_set_bit = (*block->within({number, number}).words & own_bit) != 0;
    answers[index] = has_set_bit || std::ranges::count(kPrimesWithoutBits, number) != 0 ? 1 : 0;
  }
}

}  // namespace warpsieve::tables
