#include "formulas/mertens/host_loops.hpp"
#include "formulas/mertens/processor.hpp"
#include "platform/pages.hpp"
#include "sieve/functions/host_sieve.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::mertens {
namespace {

class HostProcessor final : public Processor {
 public:
  HostProcessor(const Engine& engine, const Setup& setup)
      : ys_(setup.multipliers.size()),
        tuning_(setup.tuning),
        most_words_(std::min(setup.wanted_words,
                             share_of(engine, setup).value_or(kMaxU64) / kBytesPerWord)),
        sieve_(Engine{.threads = engine.threads, .memory_cap = share_of(engine, setup)},
               setup.sieve_job()),
        words_(most_words_ * sizeof(Word)),
        within_group_(most_words_),
        own_(sieve_.threads()) {
    parallel_for(ys_.size(), 1 << 15, threads(),
                 [&](u64 i) { ys_[i] = setup.dividend.over(setup.multipliers[i]); });
  }

  u64 most_words() const override { return most_words_; }
  u32 table_places() const override { return tuning_.table_places; }
  const Quotient* quotients() const override { return ys_.data(); }

  std::pair<Chunk, i64> sieve(Range places) override {
    Chunk chunk{places, words_.data<Word>(), within_group_.data()};
    const u64 first_row = places.start / 30;
    const auto pack = [&](const functions::Segment& segment, const u8* cells, u32 /*thread*/) {
      pack_segment(segment, cells, chunk.words + (segment.first_row - first_row) / 32);
    };
    const u64 rows = 32 * chunk.size();
    for (u64 done = 0; done < rows; done += sieve_.most_rows())
      sieve_.run(first_row + done, std::min<u64>(sieve_.most_rows(), rows - done), pack);

    groups_.resize(divide_up(chunk.size(), kGroupWords));
    parallel_for(groups_.size(), 16, threads(),
                 [&](u64 group) { groups_[group] = sum_group(chunk, group); });
    chunk.before_group = groups_.data();
    return {chunk, scan_groups(groups_)};
  }

  void add(const Items& items, u64 count) override {
    if (const auto* const terms = std::get_if<CoprimeTerms>(&items)) return add_in_vectors(*terms);
    const auto* const sparse = std::get_if<SparseTerms>(&items);
    const u64 share = sparse != nullptr && sparse->pieces != 1 ? 8 : 4096;
    add_tasks(divide_up(count, share), [&](u64 task, Own& /*own*/) {
      return add_items(items, task * share, std::min(count, (task + 1) * share));
    });
  }

  void add(const Chunk& chunk, std::span<const TableTask> tasks) override {
    add_tasks(tasks.size(), [&](u64 task, Own& own) {
      own.table.resize(tuning_.table_places);
      return add_with_table(chunk, tasks[task], ys_.data(), tuning_.widths, own.table.data());
    });
  }

  Terms take() override {
    Terms all;
    for (Own& own : own_) all += std::exchange(own.terms, {});
    return all;
  }

 private:
  struct alignas(64) Own {
    Terms terms;
    std::vector<i16> table;
  };

  // What a cap leaves is halved between the chunk and the sieve.
  static std::optional<u64> share_of(const Engine& engine, const Setup& setup) {
    if (!engine.memory_cap) return std::nullopt;
    return (*engine.memory_cap - setup.list_bytes()) / 2;
  }

  u32 threads() const { return static_cast<u32>(own_.size()); }

  void add_tasks(u64 tasks, const auto& add_task) {
    parallel_for_each(tasks, threads(), [&](u64 task, u32 thread) {
      own_[thread].terms += add_task(task, own_[thread]);
    });
  }

  void add_in_vectors(const CoprimeTerms& terms) {
    constexpr u64 kTile = 16'384;
    const u64 stretches = divide_up(terms.ns.size(), kCoprimesAtOnce);
    const std::span ys(terms.ys, terms.size);
    add_tasks(stretches * divide_up(ys.size(), kTile), [&](u64 task, Own& /*own*/) {
      const std::span rest = ys.subspan(task / stretches * kTile);
      const u64 first = terms.ns.first + task % stretches * kCoprimesAtOnce;
      if (coprime_at(first) > rest.front().b) return Terms{};
      return add_coprime_terms(terms.chunk,
                               {first, std::min(terms.ns.end, first + kCoprimesAtOnce)},
                               rest.first(std::min<u64>(kTile, rest.size())), terms.widths);
    });
  }

  std::vector<Quotient> ys_;
  const Tuning& tuning_;
  u64 most_words_;
  functions::HostSieve<functions::Mu> sieve_;
  Pages words_;
  std::vector<i32> within_group_;
  std::vector<i64> groups_;
  std::vector<Own> own_;
};

}  // namespace

std::unique_ptr<Processor> start_on_cpu(const Engine& engine, const Setup& setup) {
  require_within_cap(setup.list_bytes() + least_working_bytes(setup.places.stop),
                     engine.memory_cap);
  return std::make_unique<HostProcessor>(engine, setup);
}

}  // namespace warpsieve::mertens
