#pragma once

#include "verify/oracles.hpp"

namespace warpsieve::test {

/// The reference, in chunks of a chosen width, and wrong about one number if one is given.
class WrappedEngine final : public Engine {
 public:
  explicit WrappedEngine(u64 chunk_width, std::optional<u64> flipped = std::nullopt)
      : Engine(2), chunk_width_(chunk_width), flipped_(flipped) {}

  std::string name() const override { return "wrapped"; }
  std::string kernel() const override { return "none"; }
  u64 least_efficient_count() const override { return 1000; }
  void prepare(Range job, Need need) override { sound_->prepare(job, need); }
  Range next_chunk(Range remaining) const override { return remaining.first(chunk_width_); }

  Pending<u64> count(Range chunk) override {
    const u64 error = !flipped_ || !chunk.contains(*flipped_) ? 0
                      : verify::is_prime_by_gmp(*flipped_)    ? kMaxU64
                                                              : 1;
    return [this, chunk, error] { return sound_->count(chunk)() + error; };
  }

  Pending<void> bits(Range chunk, BitSink sink) override {
    return sound_->bits(chunk, [this, sink](const PrimeBits& bits) {
      std::vector<u64> words(bits.words, bits.words + bits.size());
      if (flipped_ && bits.range.contains(*flipped_)) {
        words[(*flipped_ - bits.origin()) / kWordWidth] ^=
            u64{1} << first_bit_from(*flipped_ % kWordWidth);
      }
      sink({bits.range, words.data()});
    });
  }

 private:
  u64 chunk_width_;
  std::optional<u64> flipped_;
  std::unique_ptr<Engine> sound_ = verify::make_reference_engine(1, std::nullopt);
};

}  // namespace warpsieve::test
