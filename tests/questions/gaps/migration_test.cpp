// Checkpoints of format 2, as the commands in their folder left them when they were interrupted.
// Beside each are the rows that version 1 printed for the whole job, without their merits.
#include <fmt/format.h>

#include "api/solver.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

using AskGaps = std::function<std::string(Solver&, const Request&)>;

PairSink printing_gaps(std::string& text) {
  return [&text](u128 gap, u128 prime) { text += fmt::format("{}\t{}\n", gap, prime); };
}

std::string records_as_text(Solver& solver, const Request& request) {
  std::string text;
  solver.list_record_gaps(request, printing_gaps(text));
  return text;
}

std::string histogram_as_text(Solver& solver, const Request& request) {
  std::string text;
  for (const auto [gap, count, prime] : solver.gap_histogram(request))
    text += fmt::format("{}\t{}\t{}\n", gap, count, prime);
  return text;
}

AskGaps gaps_as_text(GapFilter filter) {
  return [filter](Solver& solver, const Request& request) {
    std::string text;
    solver.list_gaps(request, filter, printing_gaps(text));
    return text;
  };
}

void copy_stored_gaps(const Folder& folder) {
  std::filesystem::copy(WARPSIEVE_TEST_DATA "/gaps-checkpoints-2", folder / "");
}

TEST_CASE("each kind of job about gaps resumes from format 2, with its finished work kept") {
  struct Stored {
    std::string name;
    Request request;
    AskGaps ask;
    double done;
  };
  const auto around_2_to_64 = [](u64 above) {
    return WideRange((u128{1} << 64) - 20'000, (u128{1} << 64) + above);
  };
  const Request billion{.range = {0, 1'000'000'000}};
  const Request wide_class{.range = around_2_to_64(20'000'000), .mod = 10, .residue = 3};
  Solver solver({.engine = EngineChoice::kCpu});
  for (auto [name, request, ask, done] : std::vector<Stored>{
           {"records", billion, records_as_text, 0.24},
           {"by-first",
            {.range = billion.range, .by_first = true, .mod = 10, .residue = 7},
            histogram_as_text,
            0.07},
           {"merit", billion, gaps_as_text({.merit = 12}), 0.35},
           {"class-merit",
            {.range = {1'000'000'000'000, 1'001'000'000'000}, .mod = 4, .residue = 1},
            gaps_as_text({.merit = 20}),
            0.24},
           {"wide-histogram", {.range = around_2_to_64(6'000'000)}, histogram_as_text, 0.14},
           {"wide-class", wide_class, records_as_text, 0.17},
           {"wide-class-min", wide_class, gaps_as_text({1200}), 0.17},
           {"wide-records", {.range = around_2_to_64(30'000'000)}, records_as_text, 0.37}}) {
    CAPTURE(name);
    const Folder folder;
    copy_stored_gaps(folder);
    const std::string expected = read_file(folder / (name + ".tsv"));
    REQUIRE(!expected.empty());
    std::vector<Progress> reports;
    request.checkpoint = folder / (name + ".wsc");
    request.progress = [&](Progress progress) { reports.push_back(progress); };
    CHECK(ask(solver, request) == expected);
    CHECK(reports.back().resumed > done);

    // The finished job has no more to report than its end, once any last gap is found again.
    reports.clear();
    CHECK(ask(solver, request) == expected);
    CHECK(std::ranges::count_if(reports, [](Progress own) { return own.done > 0; }) == 1);
  }
}

TEST_CASE("the records of a wide range go on from a histogram of format 2") {
  const Folder folder;
  copy_stored_gaps(folder);
  double resumed = 0;
  const auto stop_at_once = [&](Progress progress) {
    resumed = progress.resumed;
    throw Interrupted();
  };
  Solver solver({.engine = EngineChoice::kCpu});
  const Request request{
      .range = {0, 200'000'000'000}, .checkpoint = folder / "long.wsc", .progress = stop_at_once};
  CHECK_THROWS_AS(records_as_text(solver, request), Interrupted);
  CHECK(resumed > 0.00125);
}

}  // namespace
}  // namespace warpsieve::test
