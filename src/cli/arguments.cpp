#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/output.hpp"
#include "cli/ranks.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {

void RangeArguments::declare(Options& options) {
  options.push_back(
      {"range", "[START] STOP", "Both ends are included. 1e12 and 2^64-1 are numbers", &bounds});
  options.push_back({"-d,--dist", "D", "Take the range from START to START+D", &distance});
}

WideRange RangeArguments::read(u32 bits) const {
  const auto number = [bits](std::string_view name, std::string_view text) {
    return bits == 64 ? number_for(name, text) : wide_number_for(name, text);
  };
  if (distance) {
    if (bounds.size() > 1) throw RequestError("give either STOP or --dist, not both");
    const u128 start = bounds.empty() ? 0 : number("START", bounds.front());
    const u128 span = number("--dist", *distance);
    if (const u128 room = (~u128{0} >> (128 - bits)) - start; span > room) {
      throw RequestError(fmt::format(
          "START + D is above the limit of 2^{}-1; from this START, --dist can be at most {}", bits,
          room));
    }
    return {start, start + span};
  }
  if (bounds.empty()) {
    throw RequestError("no range is given\nTry 'warpsieve count 1e9', or --help.");
  }
  if (bounds.size() > 2) {
    throw RequestError(fmt::format(
        "a range is [START] STOP, but {} arguments are given\nQuote a number that has spaces.",
        bounds.size()));
  }
  const WideRange range{bounds.size() == 2 ? number("START", bounds.front()) : 0,
                        number("STOP", bounds.back())};
  if (range.start > range.stop) {
    throw RequestError(
        fmt::format("START ({}) is above STOP ({})\nSwap them, or use --dist for a width.",
                    range.start, range.stop));
  }
  return range;
}

void EngineArguments::declare(Options& options) {
  options.push_back(
      {"--engine", "NAME", "auto (whichever finishes first), gpu, cpu or reference", &engine});
  options.push_back({"--kernel", "NAME", "The GPU's kernel: auto (the fastest) or mod6", &kernel});
  options.push_back(
      {"--table", "FILE", "Answer from a stored table; the range defaults to its own", &table});
  options.push_back({"--device", "N,...|all", "The GPUs that share the job (default: 0)", &device});
  options.push_back({"-t,--threads", "N", "The most CPU threads to use", &threads});
  options.push_back({"--memory", "SIZE", "The most memory for the engine, such as 2GiB", &memory});
}

SolverOptions EngineArguments::options() const {
  SolverOptions chosen;
  chosen.engine = choice_for<EngineChoice>("--engine", engine.value_or("auto"),
                                           {{"auto", EngineChoice::kAuto},
                                            {"gpu", EngineChoice::kGpu},
                                            {"cpu", EngineChoice::kCpu},
                                            {"reference", EngineChoice::kReference}});
  chosen.kernel =
      choice_for<KernelChoice>("--kernel", kernel.value_or("auto"),
                               {{"auto", KernelChoice::kAuto}, {"mod6", KernelChoice::kMod6}});
  chosen.takes_all_devices = device == "all";
  if (device && !chosen.takes_all_devices) chosen.devices = devices_for(*device);
  if (threads)
    chosen.threads = std::min<u64>(number_for("--threads", *threads, {1, kMaxU64}), kMaxU32);
  if (memory) chosen.memory_bytes = bytes_for("--memory", *memory);

  const bool on_host =
      chosen.engine == EngineChoice::kCpu || chosen.engine == EngineChoice::kReference;
  if (on_host && chosen.kernel != KernelChoice::kAuto) {
    throw RequestError("--kernel names a GPU kernel, but --engine rules the GPU out; drop one");
  }
  chosen.table = table;
  refuse_more_than_one(
      {{"--table", table.has_value()}, {"--engine", chosen.engine != EngineChoice::kAuto}});
  refuse_more_than_one(
      {{"--table", table.has_value()}, {"--kernel", chosen.kernel != KernelChoice::kAuto}});
  return chosen;
}

void MethodArguments::declare(Options& options) {
  options.push_back({"--method", "NAME", "auto, sieve or combinatorial", &name});
  is_declared = true;
}

void MethodArguments::declare_double_check(Options& options) {
  options.push_back(
      {"--double-check", "", "Work the answer out again by another route", &double_check});
}

Method MethodArguments::method() const {
  return choice_for<Method>("--method", name.value_or("auto"),
                            {{"auto", Method::kAuto},
                             {"sieve", Method::kSieve},
                             {"combinatorial", Method::kCombinatorial}});
}

void ReportArguments::declare(Options& options) {
  options.push_back({"--json", "", "Print one JSON object", &json});
  options.push_back({"--time", "", "Print the time taken on standard error", &time});
  options.push_back({"-q,--quiet", "", "Show no progress bar", &quiet});
}

void ReportArguments::declare_header(Options& options) {
  options.push_back({"--header", "", "Print the names of the columns first", &header});
}

void FileArguments::declare(Options& options) {
  options.push_back({names, value_name, help, &path});
  options.push_back({"--force", "", "Replace that file if it exists", &force});
}

FileArguments output_arguments() {
  return {"-o,--output", "FILE", "Write to this file, which appears whole or not at all"};
}

Option checkpoint_option(std::optional<std::string>& path) {
  return {"--checkpoint", "FILE", "Save the progress there, and resume from it", &path};
}

void check_standard_output(const std::string& path, bool is_binary, const ReportArguments& wishes) {
  if (path != "-") return;
  if (wishes.json)
    throw RequestError("--json and the data would both go to standard output; add -o FILE");
  if (is_binary && isatty(STDOUT_FILENO) != 0)
    throw RequestError("binary data would garble the terminal; add -o FILE, or a pipe");
}

void ListArguments::declare(Options& options) {
  options.push_back({name, "FILE", help, &path});
  options.push_back(
      {"--column", "NAME|N", "The column of that file to read, counted from 1; or all", &column});
  options.push_back({"--skip", "N", "Leave out the first N lines of that file", &skip});
}

std::optional<lists::ListFile> ListArguments::file() const {
  if (column && !path)
    throw RequestError(fmt::format("--column picks from a file; give {} FILE too", name));
  if (skip && !path)
    throw RequestError(fmt::format("--skip leaves out lines of a file; give {} FILE too", name));
  if (!path) return std::nullopt;
  const auto print = [](std::string_view note) {
    if (!is_follower()) print_error(note);
  };
  return lists::ListFile{*path, column, print, skip ? number_for("--skip", *skip) : 0};
}

}  // namespace warpsieve::cli
