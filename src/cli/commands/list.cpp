#include "algorithms/export/prime_list.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

class ListCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"list", "List the primes in a range", "1e9 --format npy -o primes.npy"};
  }

  bool serves_ranks() const override { return false; }

  ExitStatus run() override {
    if (checkpoint_ && !output_.path)
      throw RequestError("only a file can be resumed; with --checkpoint, give -o FILE");
    const u32 k = tuplet_for(tuplet_);
    const auto format = choice_for<ListFormat>(
        "--format", format_.value_or("text"),
        {{"text", ListFormat::kText}, {"u64", ListFormat::kU64}, {"npy", ListFormat::kNpy}});
    if (report_.json && !output_.path && format == ListFormat::kText) {
      print_as_json(k);
    } else {
      write(output_.path.value_or("-"), k, format);
    }
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--tuplet", "K", "List twins (2), triplets (3), up to sextuplets (6)", &tuplet_});
    options.push_back({"--format", "NAME", "text (the default), u64 or npy", &format_});
    output_.declare(options);
  }

  void write(const std::string& path, u32 k, ListFormat format) const {
    check_standard_output(path, format != ListFormat::kText, report_);
    Run run = start(Need::kBits, kNanosecondsToPrint,
                    files::Target{path, output_.force, least_list_bytes(range(), k, format)});
    const u64 count = write_list(run.crew(), run.job(), k, format, run.output());
    run.finish("", run.json().exact("count", count));
  }

  void print_as_json(u32 k) const {
    Run run = start(Need::kBits);
    Rows& rows = run.rows(run.json(), k == 1 ? "primes" : "tuplets");
    u64 count = 0;
    list_tuplets(run.crew(), run.job(), k, [&](std::span<const u64> members) {
      for (std::size_t first = 0; first < members.size(); first += k, ++count)
        rows.add_numbers(members.subspan(first, k));
    });
    run.finish("", JsonObject().exact("count", count));
  }

  std::optional<std::string> tuplet_;
  std::optional<std::string> format_;
  FileArguments output_{"-o,--output", "FILE",
                        "Write to this file, which appears whole or not at all"};
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace warpsieve::cli
