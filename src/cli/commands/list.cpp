#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

class ListCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"list", "List the primes in a range", "1e9 --format npy -o primes.npy"};
  }

  ExitStatus run() override {
    if (checkpoint_ && !output_.path)
      throw RequestError("only a file can be resumed; with --checkpoint, give -o FILE");
    const u32 members = request().selection().size();
    const auto format = choice_for<ListFormat>(
        "--format", format_.value_or(format_by_extension()),
        {{"text", ListFormat::kText}, {"u64", ListFormat::kU64}, {"npy", ListFormat::kNpy}});
    if (report_.json && !output_.path && format == ListFormat::kText) {
      print_as_json(members);
    } else {
      write({format}, members);
    }
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    selection_.declare(options);
    options.push_back({"--format", "NAME",
                       "text, u64 or npy; by default text, unless the file ends in .u64 or .npy",
                       &format_});
    output_.declare(options);
    report_.declare_header(options);
  }

  std::string format_by_extension() const {
    std::string extension = std::filesystem::path(output_.path.value_or("")).extension();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(letter));
    return extension == ".npy" || extension == ".u64" ? extension.substr(1) : "text";
  }

  void write(ListShape shape, u32 members) const {
    if (report_.header && shape.format != ListFormat::kText)
      throw RequestError("--header is for text; a binary list has no room for it");
    check_standard_output(output_.path.value_or("-"), shape.format != ListFormat::kText, report_);
    Run run = start();
    const Request asked = run.request(run.wide_range(range_));
    shape.heading = run.header({members == 1 ? "prime" : "tuplet"});
    const u64 count = run.solver().write_list(asked, shape, destination_of(output_));
    run.finish("", described(json_of(asked.range), asked).exact("count", count));
  }

  void print_as_json(u32 k) const {
    Run run = start();
    const Request asked = run.request(run.wide_range(range_));
    Rows& rows =
        run.rows(described(json_of(asked.range), asked), k == 1 ? "primes" : "tuplets", {});
    u64 count = 0;
    const auto add_rows = [&](std::span<const u128> members) {
      for (std::size_t first = 0; first < members.size(); first += k, ++count)
        rows.add({k == 1 ? Rows::Cell(members[first]) : members.subspan(first, k)});
    };
    run.solver().list_wide(asked, add_rows);
    run.finish("", JsonObject().exact("count", count));
  }

  std::optional<std::string> format_;
  FileArguments output_ = output_arguments();
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace warpsieve::cli
