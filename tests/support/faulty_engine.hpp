#pragma once

#include <new>

#include "sieve/forwarding_engine.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {

enum class Fault { kLostChunk, kChunkTwice, kFailedLaunch, kNoMemory };

/// Another engine, with a fault in the chunk that holds one number.
class FaultyEngine final : public ForwardingEngine {
 public:
  FaultyEngine(Engine& inner, Fault fault, u64 number)
      : ForwardingEngine(inner), fault_(fault), number_(number) {}

  Pending<u64> count(Range chunk) override {
    return [=, this] { return times(chunk) * inner().count(chunk)(); };
  }

  Pending<void> bits(Range chunk, BitSink sink) override {
    return [=, this] {
      for (u32 left = times(chunk); left != 0; --left) inner().bits(chunk, sink)();
    };
  }

  // NOLINTBEGIN(bugprone-parent-virtual-call): these work from the faulty bits
  Pending<void> fold(Range chunk, const Fold& fold, FoldSink sink) override {
    return Engine::fold(chunk, fold, std::move(sink));
  }
  Pending<void> select(Range chunk, const Selector& selector, SelectionSink sink) override {
    return Engine::select(chunk, selector, std::move(sink));
  }
  // NOLINTEND(bugprone-parent-virtual-call)

 private:
  u32 times(Range chunk) const {
    if (!chunk.contains(number_)) return 1;
    if (fault_ == Fault::kFailedLaunch) throw MachineError("the GPU failed to launch a kernel");
    if (fault_ == Fault::kNoMemory) throw std::bad_alloc();
    return fault_ == Fault::kLostChunk ? 0 : 2;
  }

  Fault fault_;
  u64 number_;
};

}  // namespace warpsieve::test
