// The commands list and export, which write the primes of a range out.
#include <unistd.h>

#include <filesystem>

#include "cli/commands/commands.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kFormat{"--format", "NAME",
                         "text, u64 or npy; by default text, unless the file ends in .u64 or .npy"};
constexpr Option kTableOutput{kOutput.names, "FILE",
                              "The file, which appears whole or not at all; - is standard output"};
constexpr Option kLayout{"--layout", "NAME",
                         "mod30 (the default: a byte for 30 numbers), mod6 or odd"};
constexpr Option kRaw{"--raw", "", "Write the bits alone, with no header or index"};

// If the output is "-": refuses bytes for a terminal, and a report that would mix with the output.
void check_standard_output(const Arguments& given, bool is_binary) {
  if (given.text(kOutput).value_or("-") != "-") return;
  if (given.has(kJson))
    throw RequestError("--json and the data would both go to standard output; add -o FILE");
  if (is_binary && isatty(STDOUT_FILENO) != 0)
    throw RequestError("binary data would garble the terminal; add -o FILE, or a pipe");
}

ListFormat format_of(const Arguments& given) {
  if (given.has(kFormat)) {
    return given.choice<ListFormat>(
        kFormat,
        {{"text", ListFormat::kText}, {"u64", ListFormat::kU64}, {"npy", ListFormat::kNpy}});
  }
  std::string extension = std::filesystem::path(given.text(kOutput).value_or("")).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(letter));
  if (extension == ".npy") return ListFormat::kNpy;
  return extension == ".u64" ? ListFormat::kU64 : ListFormat::kText;
}

ExitStatus list_as_json(const Arguments& given, u32 k) {
  Run run(given);
  const Request request = run.request(run.wide_range());
  Rows& rows = run.rows(json_of(request), k == 1 ? "primes" : "tuplets", {});
  u64 count = 0;
  run.solver().list_wide(request, [&](std::span<const u128> members) {
    for (std::size_t first = 0; first < members.size(); first += k, ++count)
      rows.add({k == 1 ? Rows::Cell(members[first]) : members.subspan(first, k)});
  });
  return run.finish("", JsonObject().exact("count", count));
}

ExitStatus list_range(const Arguments& given) {
  if (given.has(kCheckpoint) && !given.has(kOutput))
    throw RequestError("only a file can be resumed; with --checkpoint, give -o FILE");
  const u32 members = request_of(given).selection().size();
  ListShape shape{format_of(given)};
  const bool is_binary = shape.format != ListFormat::kText;
  if (given.has(kJson) && !given.has(kOutput) && !is_binary) return list_as_json(given, members);

  if (given.has(kHeader) && is_binary)
    throw RequestError("--header is for text; a binary list has no room for it");
  check_standard_output(given, is_binary);
  Run run(given);
  const Request request = run.request(run.wide_range());
  shape.heading = run.header({members == 1 ? "prime" : "tuplet"});
  const u64 count = run.solver().write_list(request, shape, run.destination());
  return run.finish("", json_of(request).exact("count", count));
}

ExitStatus export_range(const Arguments& given) {
  using tables::Layout;
  const auto layout = given.choice<Layout>(
      kLayout, {{"mod30", Layout::kMod30}, {"mod6", Layout::kMod6}, {"odd", Layout::kOdd}});
  Run run(given);
  const Range range = run.range();
  if (!given.has(kOutput))
    throw RequestError("export needs a file: add -o FILE, or -o - for standard output");
  check_standard_output(given, true);
  const ExportShape shape{layout, given.has(kRaw)};
  const Request request = run.request(range);
  const u64 count = run.solver().export_table(request, shape, run.destination());
  JsonObject json = json_of(request);
  json.text("layout", name_of(layout)).exact("bytes", shape.bytes_for(range));
  if (!given.has(kRaw)) json.exact("count", count);
  return run.finish("", json);
}

}  // namespace

Command list_command() {
  return {"list", "List the primes in a range", "1e9 --format npy -o primes.npy",
          long_job_with(
              {kTuplet, kPattern, kByFirst, kMod, kResidue, kFormat, kOutput, kForce, kHeader}),
          list_range};
}

Command export_command() {
  return {"export", "Write the primes of a range as a table of bits", "1e10 -o primes.wst",
          long_job_with({kTableOutput, kForce, kLayout, kRaw}), export_range};
}

}  // namespace warpsieve::cli
