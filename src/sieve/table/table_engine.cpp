#include "sieve/table/table_engine.hpp"

#include <algorithm>

#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::tables {
namespace {

u64 block_width(const Header& header) { return header.block_bytes * byte_width(header.layout); }

Coverage coverage_of(const TableFile& file) { return {file.header().range, file.name()}; }

class TableReader final : public PreparedSieve {
 public:
  TableReader(TableFile& file, const Codec& codec, Need need, u32 threads)
      : threads_(threads), file_(file), header_(file.header()), codec_(codec), need_(need) {}

  Range next_chunk(Range remaining) const override {
    constexpr u64 kChunkWords = kMiB;
    return need_ == Need::kCount ? remaining : first_words(remaining, kChunkWords);
  }

  // Whole blocks are counted by the index.
  Pending<u64> count(Range chunk) override {
    return [this, chunk] {
      const u64 first = block_of(chunk.start);
      const u64 last = block_of(chunk.stop);
      if (first == last) return count_by_reading(chunk);
      return count_by_reading({chunk.start, range_of(first).stop}) + file_.count_before(last) -
             file_.count_before(first + 1) + count_by_reading({range_of(last).start, chunk.stop});
    };
  }

  Pending<void> bits(Range chunk, BitSink sink) override {
    return [this, chunk, sink = std::move(sink)] { sink(read(chunk)); };
  }

  PrimeBits read_block_with(u64 number) { return read(range_of(block_of(number))); }

 private:
  u64 origin() const { return round_down(header_.range.start, byte_width(header_.layout)); }
  u64 block_of(u64 number) const { return (number - origin()) / block_width(header_); }

  Range range_of(u64 block) const {
    const u64 start = origin() + block * block_width(header_);
    return {std::max(start, header_.range.start),
            Range{start, header_.range.stop}.first(block_width(header_)).stop};
  }

  PrimeBits read(Range range) {
    // The range's outer words may reach past the blocks. Those bits are cleared.
    const u64 margin = codec_.bytes_per_word();
    const u64 first = block_of(range.start);
    const u64 blocks = block_of(range.stop) - first + 1;
    bytes_.resize(std::max<u64>(bytes_.size(), blocks * header_.block_bytes + 2 * margin));
    file_.read_blocks(first, blocks, &bytes_[margin], threads_);

    const u64 first_byte = range_of(first).start / byte_width(header_.layout);
    words_.resize(words_covering(range));
    codec_.decode(&bytes_[margin + range.start / kWordWidth * margin - first_byte], words_,
                  threads_);
    clear_outside(range, words_.data());
    return {range, words_.data()};
  }

  u64 count_by_reading(Range range) {
    return cpu::count_bits(read(range)) + count_primes_without_bits(range);
  }

  u32 threads_;
  TableFile& file_;
  const Header& header_;
  const Codec& codec_;
  Need need_;
  std::vector<u8> bytes_;
  std::vector<u64> words_;
};

class TableSource final : public PrimeSource {
 public:
  TableSource(std::shared_ptr<TableFile> file, u32 threads)
      : file_(std::move(file)), codec_(file_->header().layout), threads_(threads) {}

  std::unique_ptr<PreparedSieve> prepare(Range range, Need need) override {
    coverage_of(*file_).require(range);
    return std::make_unique<TableReader>(*file_, codec_, need, threads_);
  }

  // The numbers are taken in ascending order, so that each block is read once.
  void test_wide(std::span<const u128> numbers, std::span<u8> answers) override {
    for (const u128 number : numbers) coverage_of(*file_).require({number, number});
    test(std::vector<u64>(numbers.begin(), numbers.end()), answers);
  }

  void test(std::span<const u64> numbers, std::span<u8> answers) override {
    const Coverage coverage = coverage_of(*file_);
    std::vector<std::pair<u64, std::size_t>> in_order;
    for (const u64 number : numbers) {
      coverage.require({number, number});
      in_order.emplace_back(number, in_order.size());
    }
    std::ranges::sort(in_order);

    TableReader reader(*file_, codec_, Need::kBits, threads_);
    std::optional<PrimeBits> block;
    for (const auto& [number, index] : in_order) {
      if (!block || !block->range.contains(number)) block = reader.read_block_with(number);
      const u32 offset = number % kWordWidth;
      const u64 own_bit = bits_below(offset + 1) ^ bits_below(offset);
      const bool has_set_bit = (*block->within({number, number}).words & own_bit) != 0;
      answers[index] = has_set_bit || std::ranges::count(kPrimesWithoutBits, number) != 0 ? 1 : 0;
    }
  }

  std::string kernel() const override { return std::string(name_of(file_->header().layout)); }

 private:
  std::shared_ptr<TableFile> file_;
  Codec codec_;
  u32 threads_;
};

}  // namespace

Engine make_engine(const std::shared_ptr<TableFile>& file, u32 threads) {
  return {.name = "table",
          .threads = threads,
          .source = std::make_shared<TableSource>(file, threads),
          .coverage = coverage_of(*file),
          .least_efficient_count = 2 * block_width(file->header())};
}

}  // namespace warpsieve::tables
