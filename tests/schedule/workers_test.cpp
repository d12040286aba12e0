// Several workers give the answers of one.
#include "schedule/coordinator.hpp"

#include <array>
#include <utility>

#include "algorithms/counting/nth.hpp"
#include "algorithms/factors/factors.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "schedule/cluster.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/long_questions.hpp"

namespace warpsieve::test {
namespace {

using files::Archive;

// The CPU engine, which is quick at any height, in small chunks.
class SmallChunks final : public ForwardingEngine {
 public:
  using ForwardingEngine::ForwardingEngine;
  Range next_chunk(Range remaining) const override {
    return inner().next_chunk(remaining.first(2000));
  }
};

TEST_CASE("a team gives every answer of one engine, wherever its shares meet") {
  const Selection team = engines_with_chunks({240, 700, 3000});
  // The second has a gap of 354, which leaves a whole share without a prime.
  for (const Range range : {Range{0, 30'000}, Range{4'302'406'801, 4'302'409'000}, Range{5, 5}}) {
    for (const LongQuestion& question : long_questions()) {
      if (question.name == "sample" && range.start == range.stop) continue;
      CAPTURE(question.name, range.start);
      CHECK((question.answer(team.crew(), {range}) == question.answer(*cpu_engine(), {range})));
    }
  }
}

TEST_CASE("a team of CPU engines works across the seed primes, and up to 2^64-1") {
  const std::array engines{cpu_engine(), cpu_engine()};
  SmallChunks one(*engines[0]);
  SmallChunks two(*engines[1]);
  Crew crew(one);
  crew.engines.push_back(&two);
  for (const Range range : {Range{0, 200'000}, Range{kMaxU64 - 20'000, kMaxU64}}) {
    for (const LongQuestion& question : long_questions()) {
      if (question.command.starts_with("verify")) continue;  // the reference is slow up there
      CAPTURE(question.name, range.start);
      CHECK((question.answer(crew, {range}) == question.answer(*cpu_engine(), {range})));
    }
  }
}

TEST_CASE("a team finds the n-th prime, and factors in order") {
  const Selection team = engines_with_chunks({50'000, 70'000});
  CHECK(nth_prime(team.crew(), {100'000}) == 1'299'709);
  std::array<std::string, 2> texts;
  write_factors(team.crew(), {{0, 600'000}}, [&](std::string_view text) { texts[0] += text; });
  write_factors(team.first(), {{0, 600'000}}, [&](std::string_view text) { texts[1] += text; });
  CHECK(texts[0].ends_with("\n600000: 2 2 2 2 2 2 3 5 5 5 5 5\n"));
  CHECK((texts[0] == texts[1]));
}

TEST_CASE("a team stops when its caller throws") {
  const Selection team = engines_with_chunks({1000, 1000});
  CHECK_THROWS_AS(count_tuplets(team.crew(), interrupted_after({0, 1'000'000'000'000}, 9999), 1),
                  Interrupted);
}

const Steps kIdleSteps{{}, [](std::span<const u8>) {}};

TEST_CASE("the ledger holds a few shares and little output, however long the range") {
  const Task task{.output_bytes_per_number = 1};
  Ledger ledger({0, kMaxU64}, task, kIdleSteps, 2, nullptr);
  std::vector<Range> open;
  while (const auto share = ledger.assign({kMaxU64 / 100, 1})) open.push_back(*share);
  REQUIRE(open.size() == 8);
  CHECK(open.back().stop <= kGiB + 8);

  CHECK_FALSE(ledger.accept({open[1]}));
  CHECK_FALSE(ledger.assign({}));
  CHECK(ledger.accept({open[0]}) == Range{0, open[1].stop});
  CHECK(ledger.assign({})->start == open.back().stop + 1);
}

TEST_CASE("each worker gets the width that it asks for, until the end is near") {
  const Task task;
  Ledger ledger({0, 239'999}, task, kIdleSteps, 2, nullptr);
  CHECK(ledger.assign({480, 240}) == Range{0, 479});
  CHECK(ledger.assign({4800, 240}) == Range{480, 5279});
  CHECK(ledger.assign({kMaxU64, 240})->width() < 60'000);
  const Range share{0, 479};
  ledger.accept({share});
  CHECK_THROWS_AS(ledger.accept({share}), WrongResult);
}

// A leader's view of one other rank, which answers each share with the reports that it is given.
class ScriptedRank final : public Cluster {
 public:
  ScriptedRank(const std::string& job, std::vector<Report::Kind> answers)
      : answers_(std::move(answers)), reports_{{Report::Kind::kReady, job}} {}

  Place place() const override { return {0, 2}; }
  void send(u32 /*rank*/, std::span<const u8> bytes) override {
    for (const Report::Kind kind : std::exchange(answers_, {}))
      reports_.push_back({kind, {}, {}, {Archive::unpack<Order>(bytes).share}});
  }
  std::optional<Message> receive() override {
    if (reports_.empty()) return std::nullopt;
    Message message{1, Archive::pack(reports_.front())};
    reports_.pop_front();
    return message;
  }
  void finish() override {}
  void abort(int /*status*/) override {}

 private:
  std::vector<Report::Kind> answers_;
  std::deque<Report> reports_;
};

TEST_CASE("a rank that drops a share, or answers twice, is caught") {
  using enum Report::Kind;
  const Job job{{0, 9999}};
  const Task task{"test"};
  for (const auto& answers : {std::vector{kLeaving}, std::vector{kDone, kDone}}) {
    ScriptedRank rank(describe_job(job.range, task), answers);
    Ledger ledger(job.range, task, kIdleSteps, 2, nullptr);
    CHECK(contains(message_of<WrongResult>([&] { lead({}, &rank, job, task, kIdleSteps, ledger); }),
                   "rank 1 did not answer exactly once for "));
  }
}

}  // namespace
}  // namespace warpsieve::test
