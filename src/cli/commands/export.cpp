
#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

using tables::Layout;

class ExportCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"export", "Write the primes of a range as a table of bits", "1e10 -o primes.wst"};
  }

  ExitStatus run() override {
    const auto layout = choice_for<Layout>(
        "--layout", layout_.value_or("mod30"),
        {{"mod30", Layout::kMod30}, {"mod6", Layout::kMod6}, {"odd", Layout::kOdd}});
    Run run = start();
    const Range range = run.range(range_);
    if (!output_.path)
      throw RequestError("export needs a file: add -o FILE, or -o - for standard output");
    check_standard_output(*output_.path, true, report_);
    const ExportShape shape{layout, raw_};
    const u64 count = run.solver().export_table(run.request(range), shape, destination_of(output_));
    JsonObject json =
        json_of(range).text("layout", name_of(layout)).exact("bytes", shape.bytes_for(range));
    if (!raw_) json.exact("count", count);
    run.finish("", json);
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    output_.declare(options);
    options.push_back(
        {"--layout", "NAME", "mod30 (the default: a byte for 30 numbers), mod6 or odd", &layout_});
    options.push_back({"--raw", "", "Write the bits alone, with no header or index", &raw_});
  }

  FileArguments output_{"-o,--output", "FILE",
                        "The file, which appears whole or not at all; - is standard output"};
  std::optional<std::string> layout_;
  bool raw_ = false;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace warpsieve::cli
