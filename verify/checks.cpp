#include "verify/checks.hpp"

#include <fmt/format.h>

#include <random>

#include "verify/compare_answers.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::verify {
namespace {

// All answers are checked for each such stretch, so the checks are the same however a job is
// shared.
constexpr u64 kAnswersWidth = u64{50'000'000} * kWordWidth;

// A judge is made, and finds its sieving primes, once for each worker.
class LazyJudge {
 public:
  explicit LazyJudge(Range job) : job_(job) {}

  Engine& for_engine(const Engine& engine) {
    if (!judge_) {
      judge_ = make_oracle_for(engine);
      judge_->prepare(job_, Need::kBits);
    }
    return *judge_;
  }

 private:
  Range job_;
  std::shared_ptr<Engine> judge_;
};

template <class Work>
Comparison compare_shares(const Subject& subject, const Job& job, Task task, Work work) {
  task.question += subject.source;
  Comparison total;
  run_task(subject.crew, job, task, total, work, std::mem_fn(&Comparison::add));
  return total;
}

// The primes of a stretch, and of each of its starts that ends at a published x.
struct KnownCounts {
  std::vector<u64> at_known;
  Comparison comparison;

  void keep(files::Archive& archive) { archive(at_known, comparison); }
};

}  // namespace

Comparison check_range(const Subject& subject, const Job& job, bool all_answers) {
  subject.crew.first().require_covered(job.range);
  const auto work = [&, judge = LazyJudge(job.range)](Engine& engine, const Job& share,
                                                      const files::ByteSink& /*output*/) mutable {
    if (!all_answers) return compare_bits(engine, judge.for_engine(engine), share);
    Comparison part;
    for (std::optional<Range> rest = share.range; rest;) {
      const Job own{rest->first(kAnswersWidth - rest->start % kAnswersWidth), share.progress};
      part.add(compare_bits(engine, judge.for_engine(engine), own));
      compare_answers(engine, judge.for_engine(engine), own, part);
      rest = rest->after(own.range);
    }
    if (share.range.stop == job.range.stop && engine.name() != "table")
      compare_factors(engine, job.range, part);
    return part;
  };
  const Task task = all_answers
                        ? Task{.question = "verify --folds", .need = {}, .grain = kAnswersWidth}
                        : Task{"verify"};
  Comparison total = compare_shares(subject, job, task, work);
  total.record("the count", total.primes, total.oracle_primes);
  return total;
}

Range Sample::part(u64 index) const {
  const u128 width = u128{range.stop - range.start} + 1;
  return {range.start + static_cast<u64>(width * index / windows),
          range.start + static_cast<u64>(width * (index + 1) / windows - 1)};
}

Range Sample::window(u64 index) const {
  const Range own = part(index);
  if (own.stop - own.start < kWindowWidth) return own;
  // The standard fixes this generator's output, so a seed means the same everywhere.
  std::seed_seq seeds{seed >> 32, seed & kMaxU32, index >> 32, index & kMaxU32};
  const u64 places = own.stop - own.start - (kWindowWidth - 1) + 1;
  return Range{own.start + multiply_high(std::mt19937_64(seeds)(), places), own.stop}.first(
      kWindowWidth);
}

Comparison check_sample(const Subject& subject, const Sample& sample,
                        const ProgressCallback& progress) {
  subject.crew.first().require_covered(sample.range);
  const auto work = [&, judge = LazyJudge(sample.range)](
                        Engine& engine, const Job& share,
                        const files::ByteSink& /*output*/) mutable {
    Comparison part;
    for (u64 index = share.range.start; index <= share.range.stop; ++index) {
      const Range window = sample.window(index);
      Comparison own = compare_bits(engine, judge.for_engine(engine), {window});
      own.record(fmt::format("count {} {}", window.start, window.stop), own.primes,
                 own.oracle_primes);
      part.add(own);
      if (share.progress) share.progress({index, index});
    }
    return part;
  };
  // The driver shares out the windows' indices.
  const auto show = [&](Range done) {
    if (progress) progress({sample.part(done.start).start, sample.part(done.stop).stop});
  };
  const std::string question = fmt::format("verify {} {} --sample {} --seed {}", sample.range.start,
                                           sample.range.stop, sample.windows, sample.seed);
  return compare_shares(subject, {{0, sample.windows - 1}, show},
                        {.question = question, .need = {}, .grain = 1}, work);
}

Comparison check_known(const Subject& subject, const Job& job) {
  subject.crew.first().require_covered(job.range);
  const std::vector<KnownValue> values = known_values(job.range.stop);
  const auto work = [&](Engine& engine, const Job& share, const files::ByteSink& /*output*/) {
    KnownCounts part{{}, {.engine = engine.name()}};
    std::optional<Range> rest = share.range;
    const auto count_up_to = [&](u64 stop) {
      if (!rest || stop < rest->start) return;
      part.comparison.primes += count_primes(engine, {rest->start, stop}, share.progress);
      rest = rest->after({rest->start, stop});
    };
    for (const KnownValue& known : values) {
      if (!share.range.contains(known.x)) continue;
      count_up_to(known.x);
      part.at_known.push_back(part.comparison.primes);
    }
    count_up_to(share.range.stop);
    return part;
  };
  KnownCounts total;
  run_task(subject.crew, job, {"verify --known" + subject.source, Need::kCount}, total, work,
           [](KnownCounts& sum, const KnownCounts& part) {
             for (const u64 count : part.at_known)
               sum.at_known.push_back(sum.comparison.primes + count);
             sum.comparison.add(part.comparison);
           });
  if (total.at_known.size() != values.size()) throw DataError("the checkpoint makes no sense");
  for (std::size_t i = 0; i < values.size(); ++i)
    total.comparison.record(fmt::format("pi({})", values[i].x), total.at_known[i],
                            values[i].primes);
  total.comparison.against = fmt::format("published values ({})", fmt::join(known_sources(), ", "));
  return total.comparison;
}

}  // namespace warpsieve::verify
