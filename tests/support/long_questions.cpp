#include "support/long_questions.hpp"

#include <fmt/format.h>

#include "algorithms/counting/running_counts.hpp"
#include "algorithms/export/export_table.hpp"
#include "algorithms/export/prime_list.hpp"
#include "algorithms/gaps/gaps.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "support/folder.hpp"
#include "verify/audit.hpp"
#include "verify/checks.hpp"

namespace warpsieve::test {
namespace {

using Sink = const files::ByteSink&;
using tables::Layout;

PairSink printing_to(std::string& text) {
  return [&text](u64 first, u64 second) { text += fmt::format("{} {}\n", first, second); };
}

std::string summary_of(const verify::Comparison& found) {
  return fmt::format("{} {} {}", found.checks, found.failed_checks, found.primes);
}

LongQuestion count(u32 k) {
  return {fmt::format("count-{}", k), k == 1 ? "count" : fmt::format("count --tuplet {}", k),
          [k](const Crew& crew, const Job& job, Sink) {
            return std::to_string(count_tuplets(crew, job, k));
          }};
}

LongQuestion every(u64 step) {
  return {fmt::format("every-{}", step), fmt::format("count --every {}", step),
          [step](const Crew& crew, const Job& job, Sink) {
            std::string text;
            count_every(crew, job, step, printing_to(text));
            return text;
          }};
}

LongQuestion list(const std::string& name, const std::string& options, u32 k, ListFormat format) {
  return {name, "list " + options, [=](const Crew& crew, const Job& job, Sink sink) {
            return std::to_string(write_list(crew, job, k, format, sink));
          }};
}

std::vector<LongQuestion> all_questions() {
  return {count(1),
          count(2),
          count(3),
          every(120),
          every(4800),
          {"mod", "count --mod 7",
           [](const Crew& crew, const Job& job, Sink) {
             return fmt::to_string(fmt::join(count_residues(crew, job, 7), " "));
           }},
          {"sum", "sum",
           [](const Crew& crew, const Job& job, Sink) {
             return fmt::to_string(sum_primes(crew, job));
           }},
          {"gaps", "gaps --histogram",
           [](const Crew& crew, const Job& job, Sink) {
             std::string text;
             for (const GapClass& row : gap_histogram(crew, job))
               text += fmt::format("{} {} {}\n", row.gap, row.count, row.first_prime);
             return text;
           }},
          {"gaps-min", "gaps --min 2",
           [](const Crew& crew, const Job& job, Sink) {
             std::string text;
             list_gaps(crew, job, 2, printing_to(text));
             return text;
           }},
          list("twins", "--tuplet 2", 2, ListFormat::kText),
          list("npy", "--format npy", 1, ListFormat::kNpy),
          {"table", "export",
           [](const Crew& crew, const Job& job, Sink sink) {
             return std::to_string(tables::export_table(crew, job, Layout::kMod30, sink));
           }},
          {"raw", "export --raw --layout odd",
           [](const Crew& crew, const Job& job, Sink sink) {
             tables::export_bits(crew, job, Layout::kOdd, sink);
             return "";
           }},
          {"verify", "verify",
           [](const Crew& crew, const Job& job, Sink) {
             return summary_of(verify::check_range({crew}, job, false));
           }},
          {"sample", "verify --sample 20 --seed 5",
           [](const Crew& crew, const Job& job, Sink) {
             return summary_of(verify::check_sample({crew}, {job.range, 20, 5}, job.progress));
           }},
          {"audit", "verify --list /dev/null", [](const Crew& crew, const Job& job, Sink) {
             const verify::Audit audit = verify::audit_list(crew, job, {});
             return fmt::format("{}: {}", audit.missing.count,
                                fmt::join(audit.missing.examples, " "));
           }}};
}

}  // namespace

std::string LongQuestion::answer(const Crew& crew, const Job& job) const {
  std::string written;
  const std::string text =
      ask(crew, job, [&](std::span<const u8> bytes) { written += files::text_in(bytes); });
  return text + written;
}

std::string LongQuestion::answer_resumably(Crew crew, const Job& job,
                                           const std::string& folder) const {
  const std::string path = folder + name;
  checkpoints::Checkpoint checkpoint(
      path + ".wsc", writes_file() ? std::optional(files::Target{path}) : std::nullopt);
  crew.checkpoint = &checkpoint;
  std::string text =
      ask(crew, job, [&](std::span<const u8> bytes) { checkpoint.draft()->append(bytes); });
  if (!writes_file()) return text;
  checkpoint.draft()->commit();
  return text + read_file(path);
}

const std::vector<LongQuestion>& long_questions() {
  static const std::vector<LongQuestion> all = all_questions();
  return all;
}

}  // namespace warpsieve::test
