#include "algorithms/patterns/sieve/wheel_sieve.hpp"

#include "algorithms/patterns/sieve/spread_sort.hpp"

namespace warpsieve::patterns {
namespace {

class WheelSieve final : public IndexSieve {
 public:
  WheelSieve(const Engine& engine, const Members& members, const Plan& plan)
      : plan_(plan),
        threads_(engine.threads),
        tables_(members, plan),
        sieve_batch_((engine.gpu ? start_on_gpu : start_on_cpu)(engine, tables_, plan)) {}

  void list(const Stretch& indices, const NumberSink& sink) override {
    for_each_chunk(indices, [&](const Stretch& chunk) {
      found_.clear();
      sieve(chunk, &found_);
      sort_spread(chunk.range, found_, scratch_, threads_);
      if (!found_.empty()) sink(found_);
    });
  }

  u64 count(const Stretch& indices) override {
    u64 total = 0;
    for_each_chunk(indices, [&](const Stretch& chunk) { total += sieve(chunk, nullptr); });
    return total;
  }

  void add_to(const IndexTally& tally, const Stretch& indices) override {
    for_each_chunk(indices, [&](const Stretch& chunk) { sieve(chunk, nullptr, &tally); });
  }

  double chunk_width() const override { return static_cast<double>(plan_.chunk_width); }

 private:
  template <class Visit>
  void for_each_chunk(const Stretch& indices, Visit visit) const {
    for (std::optional<Range> rest = indices.range; rest;) {
      const Range chunk = rest->first(plan_.chunk_width);
      visit(Stretch{chunk, indices.progress});
      if (indices.progress) indices.progress(chunk);
      rest = rest->after(chunk);
    }
  }

  u64 sieve(const Stretch& chunk, std::vector<u64>* found, const IndexTally* tally = nullptr) {
    const ClassGrid grid =
        ClassGrid::covering(chunk.range, tables_.wheel.modulus, tables_.wheel.residues.size(),
                            plan_.longest_segment, plan_.workers);
    const u64 deepest = plan_.deepest();
    u64 total = 0;
    for (std::optional<Range> rest = Range{0, grid.segments() - 1}; rest;) {
      const Range segments = rest->first(plan_.batch_segments);
      const u128 greatest = tables_.members.greatest_at(grid.last_index(segments.stop));
      const u64 root = wide_square_root(greatest);
      total += sieve_batch_(
          {grid, segments, std::min(root, deepest), root > deepest, greatest, tally}, found);
      rest = rest->after(segments);
      // No index is done before all classes are, so a share of the chunk stands for the work.
      const double done = static_cast<double>(segments.stop + 1) / grid.segments();
      if (rest && chunk.progress)
        chunk.progress(chunk.range.first(static_cast<u64>(done * chunk.range.width()) + 1));
    }
    return total;
  }

  Plan plan_;
  u32 threads_;
  SieveTables tables_;
  BatchSieve sieve_batch_;
  std::vector<u64> found_;
  std::vector<u64> scratch_;
};

}  // namespace

std::unique_ptr<IndexSieve> make_wheel_sieve(const Engine& engine, const Members& members,
                                             const Plan& plan) {
  return std::make_unique<WheelSieve>(engine, members, plan);
}

}  // namespace warpsieve::patterns
