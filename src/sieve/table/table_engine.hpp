#pragma once

#include <vector>

#include "sieve/engine.hpp"
#include "sieve/table/table_file.hpp"

namespace warpsieve::tables {

/// A stored table, as one more source of primes. It reads only the blocks that a question needs.
class TableEngine final : public Engine {
 public:
  TableEngine(const std::string& path, u32 threads);

  std::string name() const override { return "table"; }
  std::string kernel() const override { return std::string(name_of(header().layout)); }
  Range coverage() const override { return header().range; }
  void require_covered(Range range) const override;
  u64 least_efficient_count() const override { return 2 * block_width(); }
  void prepare(Range job, Need need) override;
  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;
  void test(std::span<const u64> numbers, std::span<u8> answers) override;

 private:
  const Header& header() const { return file_.header(); }
  u64 block_width() const { return header().block_bytes * byte_width(header().layout); }
  u64 block_of(u64 number) const;
  Range range_of(u64 block) const;
  PrimeBits read(Range range);
  u64 count_by_reading(Range range);

  TableFile file_;
  Codec codec_;
  Need need_ = Need::kCount;
  std::vector<u8> bytes_;
  std::vector<u64> words_;
};

}  // namespace warpsieve::tables
