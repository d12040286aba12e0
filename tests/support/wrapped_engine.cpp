#include "support/wrapped_engine.hpp"

#include <new>

#include "verify/oracles.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

struct Wrapping {
  u64 chunk_width;
  Fault fault;
  u64 number;
};

class WrappedSieve final : public PreparedSieve {
 public:
  WrappedSieve(std::unique_ptr<PreparedSieve> inner, Wrapping wrapping)
      : inner_(std::move(inner)), wrapping_(wrapping) {}

  Range next_chunk(Range remaining) const override {
    return inner_->next_chunk(remaining.first(wrapping_.chunk_width));
  }

  Pending<u64> count(Range chunk) override {
    return [=, this] {
      const u64 count = times(chunk) * inner_->count(chunk)();
      if (!flips_within(chunk)) return count;
      return verify::is_prime_by_gmp(wrapping_.number) ? count - 1 : count + 1;
    };
  }

  Pending<void> bits(Range chunk, BitSink sink) override {
    const auto flip = [=, this](const PrimeBits& bits) {
      std::vector<u64> words(bits.words, bits.words + bits.size());
      if (flips_within(bits.range)) {
        words[(wrapping_.number - bits.origin()) / kWordWidth] ^=
            u64{1} << first_bit_from(wrapping_.number % kWordWidth);
      }
      sink({bits.range, words.data()});
    };
    return [=, this] {
      for (u32 left = times(chunk); left != 0; --left) inner_->bits(chunk, flip)();
    };
  }

 private:
  Fault fault_in(Range range) const {
    return range.contains(wrapping_.number) ? wrapping_.fault : Fault::kNone;
  }

  bool flips_within(Range range) const { return fault_in(range) == Fault::kFlippedBit; }

  u32 times(Range chunk) const {
    const Fault fault = fault_in(chunk);
    if (fault == Fault::kFailedLaunch) throw MachineError("the GPU failed to launch a kernel");
    if (fault == Fault::kNoMemory) throw std::bad_alloc();
    return fault == Fault::kLostChunk ? 0 : fault == Fault::kChunkTwice ? 2 : 1;
  }

  std::unique_ptr<PreparedSieve> inner_;
  Wrapping wrapping_;
};

class WrappedSource final : public PrimeSource {
 public:
  WrappedSource(std::shared_ptr<PrimeSource> inner, Wrapping wrapping)
      : inner_(std::move(inner)), wrapping_(wrapping) {}

  std::unique_ptr<PreparedSieve> prepare(Range range, Need need) override {
    return std::make_unique<WrappedSieve>(inner_->prepare(range, need), wrapping_);
  }
  void test(std::span<const u64> numbers, std::span<u8> answers) override {
    inner_->test(numbers, answers);
  }
  void test_wide(std::span<const u128> numbers, std::span<u8> answers) override {
    inner_->test_wide(numbers, answers);
  }
  std::string kernel() const override { return "none"; }

 private:
  std::shared_ptr<PrimeSource> inner_;
  Wrapping wrapping_;
};

}  // namespace

Engine wrap(const Engine& inner, u64 chunk_width, Fault fault, u64 number) {
  return {
      .name = "wrapped",
      .threads = 2,
      .source = std::make_shared<WrappedSource>(inner.source, Wrapping{chunk_width, fault, number}),
      .least_efficient_count = 1000};
}

Engine wrapped_engine(u64 chunk_width, std::optional<u64> flipped) {
  return wrap(verify::make_reference_engine(1), chunk_width,
              flipped ? Fault::kFlippedBit : Fault::kNone, flipped.value_or(0));
}

}  // namespace warpsieve::test
