#pragma once

#include "sieve/engine.hpp"

namespace warpsieve {

/// Passes everything on to another engine. A wrapper overrides only what it changes.
class ForwardingEngine : public Engine {
 public:
  explicit ForwardingEngine(Engine& inner) : Engine(inner.threads()), inner_(inner) {}

  std::string name() const override { return inner_.name(); }
  std::string kernel() const override { return inner_.kernel(); }
  Range coverage() const override { return inner_.coverage(); }
  void require_covered(Range range) const override { inner_.require_covered(range); }
  u64 least_efficient_count() const override { return inner_.least_efficient_count(); }
  bool works_ahead() const override { return inner_.works_ahead(); }
  void attach() override { inner_.attach(); }
  void prepare(Range job, Need need) override { inner_.prepare(job, need); }
  Range next_chunk(Range remaining) const override { return inner_.next_chunk(remaining); }
  Pending<u64> count(Range chunk) override { return inner_.count(chunk); }
  Pending<void> bits(Range chunk, BitSink sink) override {
    return inner_.bits(chunk, std::move(sink));
  }
  Pending<void> fold(Range chunk, const Fold& fold, FoldSink sink) override {
    return inner_.fold(chunk, fold, std::move(sink));
  }
  Pending<void> select(Range chunk, const Selector& selector, SelectionSink sink) override {
    return inner_.select(chunk, selector, std::move(sink));
  }
  void finish_checks() override { inner_.finish_checks(); }
  u64 rechecked_chunks() const override { return inner_.rechecked_chunks(); }
  bool sieves_constellations(Range job) const override { return inner_.sieves_constellations(job); }
  Pending<u64> count_constellations(Range chunk, std::span<const u32> offsets) override {
    return inner_.count_constellations(chunk, offsets);
  }
  void test(std::span<const u64> numbers, std::span<u8> answers) override {
    inner_.test(numbers, answers);
  }
  void match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) override {
    inner_.match(primes, entries, listed);
  }
  bool factors() const override { return inner_.factors(); }
  void factor(Range job, const TextSink& sink, const ProgressCallback& done) override {
    inner_.factor(job, sink, done);
  }

 protected:
  Engine& inner() const { return inner_; }

 private:
  Engine& inner_;
};

}  // namespace warpsieve
