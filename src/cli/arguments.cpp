#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <limits>

#include "numbers/expression.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

u64 parse_for(std::string_view option, std::string_view text, u64 (*parse)(std::string_view)) {
  try {
    return parse(text);
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("{} {}", option, error.what()));
  }
}

template <class Choice>
Choice choice_for(std::string_view option, std::string_view text,
                  std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  std::string names;
  for (const auto& [name, choice] : choices) {
    if (name == text) return choice;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  throw RequestError(fmt::format("{} '{}' is unknown; choose from {}", option, text, names));
}

int device_for(std::string_view text) {
  if (text.empty() || text.size() > 4 ||
      text.find_first_not_of("0123456789") != std::string::npos) {
    throw RequestError(fmt::format(
        "--device '{}' is not the number of one GPU\nRun 'warpsieve info' for a list.", text));
  }
  return static_cast<int>(numbers::parse_number(text));
}

u32 threads_for(std::string_view text) {
  const u64 threads = number_for("--threads", text);
  if (threads == 0) throw RequestError("--threads must be at least 1");
  return static_cast<u32>(std::min<u64>(threads, kMaxU32));
}

}  // namespace

u64 number_for(std::string_view option, std::string_view text) {
  return parse_for(option, text, numbers::parse_number);
}

void RangeArguments::declare(Options& options) {
  options.push_back(
      {"range", "[START] STOP", "Both ends are included. 1e12 and 2^64-1 are numbers", &bounds});
  options.push_back({"-d,--dist", "D", "Take the range from START to START+D", &distance});
}

Range RangeArguments::range() const {
  if (distance) {
    if (bounds.size() > 1) throw RequestError("give either STOP or --dist, not both");
    const u64 start = bounds.empty() ? 0 : number_for("START", bounds.front());
    const u64 span = number_for("--dist", *distance);
    if (span > kMaxU64 - start) {
      throw RequestError(fmt::format(
          "START + D is above the limit of 2^64-1; from this START, --dist can be at most {}",
          kMaxU64 - start));
    }
    return {start, start + span};
  }
  if (bounds.empty())
    throw RequestError("no range is given\nTry 'warpsieve count 1e9', or --help.");
  if (bounds.size() > 2) {
    throw RequestError(fmt::format(
        "a range is [START] STOP, but {} arguments are given\nQuote a number that has spaces.",
        bounds.size()));
  }
  const Range range{bounds.size() == 2 ? number_for("START", bounds.front()) : 0,
                    number_for("STOP", bounds.back())};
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
  options.push_back({"--device", "N", "The GPU to use (default: 0)", &device});
  options.push_back({"-t,--threads", "N", "The most CPU threads to use", &threads});
  options.push_back({"--memory", "SIZE", "The most memory for the engine, such as 2GiB", &memory});
}

EngineOptions EngineArguments::options() const {
  EngineOptions chosen;
  chosen.engine = choice_for<EngineChoice>("--engine", engine.value_or("auto"),
                                           {{"auto", EngineChoice::kAuto},
                                            {"gpu", EngineChoice::kGpu},
                                            {"cpu", EngineChoice::kCpu},
                                            {"reference", EngineChoice::kReference}});
  chosen.kernel =
      choice_for<KernelChoice>("--kernel", kernel.value_or("auto"),
                               {{"auto", KernelChoice::kAuto}, {"mod6", KernelChoice::kMod6}});
  if (device) chosen.device = device_for(*device);
  if (threads) chosen.threads = threads_for(*threads);
  if (memory) chosen.memory_bytes = parse_for("--memory", *memory, numbers::parse_byte_size);

  const bool on_host =
      chosen.engine == EngineChoice::kCpu || chosen.engine == EngineChoice::kReference;
  if (on_host && chosen.kernel != KernelChoice::kAuto) {
    throw RequestError("--kernel names a GPU kernel, but --engine rules the GPU out; drop one");
  }
  return chosen;
}

void ReportArguments::declare(Options& options) {
  options.push_back({"--json", "", "Print one JSON object", &json});
  options.push_back({"--time", "", "Print the time taken on standard error", &time});
  options.push_back({"-q,--quiet", "", "Show no progress bar", &quiet});
}

}  // namespace warpsieve::cli
