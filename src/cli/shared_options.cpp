#include "cli/shared_options.hpp"

#include <fmt/format.h>

#include "cli/numbers/expression.hpp"
#include "cli/numbers/pattern.hpp"
#include "cli/output.hpp"
#include "cli/ranks.hpp"

namespace warpsieve::cli {
namespace {

std::vector<int> devices_for(const std::string& text) {
  std::vector<int> devices;
  for (const std::string& item : split_at(',', text)) {
    if (item.empty() || item.size() > 4 ||
        item.find_first_not_of("0123456789") != std::string::npos) {
      throw RequestError(fmt::format(
          "--device '{}' is not like 0, 0,1 or all\nRun 'warpsieve info' for a list.", text));
    }
    devices.push_back(std::stoi(item));
  }
  return devices;
}

}  // namespace

Options around_engine(Options first, const Options& last) {
  first.insert(first.end(),
               {kEngine, kKernel, kTable, kDevice, kThreads, kMemory, kJson, kTime, kQuiet});
  first.insert(first.end(), last.begin(), last.end());
  return first;
}

Options long_job_with(Options own) {
  own.insert(own.begin(), {kRange, kDist});
  return around_engine(std::move(own), {kCheckpoint});
}

WideRange range_of(const Arguments& given, u32 bits) {
  const Words& bounds = given.positional;
  const std::optional<std::string> distance = given.text(kDist);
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

SolverOptions solver_options_of(const Arguments& given) {
  SolverOptions chosen;
  chosen.engine = given.choice<EngineChoice>(kEngine, {{"auto", EngineChoice::kAuto},
                                                       {"gpu", EngineChoice::kGpu},
                                                       {"cpu", EngineChoice::kCpu},
                                                       {"reference", EngineChoice::kReference}});
  chosen.kernel = given.choice<KernelChoice>(
      kKernel, {{"auto", KernelChoice::kAuto}, {"mod6", KernelChoice::kMod6}});
  const std::optional<std::string> device = given.text(kDevice);
  chosen.takes_all_devices = device == "all";
  if (device && !chosen.takes_all_devices) chosen.devices = devices_for(*device);
  if (const auto threads = given.number(kThreads, {1, kMaxU64}))
    chosen.threads = std::min<u64>(*threads, kMaxU32);
  if (const auto memory = given.text(kMemory))
    chosen.memory_bytes = parse_for("--memory", *memory, numbers::parse_byte_size);

  const bool on_host =
      chosen.engine == EngineChoice::kCpu || chosen.engine == EngineChoice::kReference;
  if (on_host && chosen.kernel != KernelChoice::kAuto)
    throw RequestError("--kernel names a GPU kernel, but --engine rules the GPU out; drop one");
  chosen.table = given.text(kTable);
  if (chosen.table && chosen.engine != EngineChoice::kAuto) refuse_both("--table", "--engine");
  if (chosen.table && chosen.kernel != KernelChoice::kAuto) refuse_both("--table", "--kernel");
  chosen.cluster = cluster();
  if (!given.has(kQuiet)) chosen.warn = chosen.notify = print_error;
  return chosen;
}

Method method_of(const Arguments& given) {
  return given.choice<Method>(kMethod, {{"auto", Method::kAuto},
                                        {"sieve", Method::kSieve},
                                        {"combinatorial", Method::kCombinatorial}});
}

Request request_of(const Arguments& given) {
  Request request{.by_first = given.has(kByFirst),
                  .method = method_of(given),
                  .double_check = given.has(kDoubleCheck),
                  .checkpoint = given.text(kCheckpoint),
                  .is_command_line = true};
  if (given.has(kKernel) && request.method == Method::kAuto) request.method = Method::kSieve;
  if (const auto tuplet = given.text(kTuplet); tuplet && tuplet->find(',') != std::string::npos) {
    throw RequestError(
        fmt::format("--tuplet takes the number of primes in a tuplet, such as 2 for twins\n"
                    "For offsets, use --pattern {}.",
                    numbers::quote(*tuplet)));
  }
  request.tuplet = given.number(kTuplet, {1, kLongestTuplet});
  if (const auto pattern = given.text(kPattern))
    request.pattern = parse_for("--pattern", *pattern, numbers::parse_pattern);
  // In a command with bins, --mod alone tells the residues apart. That of a race selects nothing.
  if (given.takes(kEvery) && !given.has(kResidue)) {
    request.by_residue = given.number(kMod, {1, kLargestModulus});
  } else if (given.takes(kResidue)) {
    request.mod = given.number(kMod, {1, kMaxU64});
  }
  request.residue = given.number(kResidue);
  request.every = given.wide_number(kEvery);
  if (request.every == 0U) throw RequestError("--every must be at least 1");
  return request;
}

std::optional<lists::ListFile> list_file_of(const Arguments& given, const Option& option) {
  if (const std::optional<std::string> path = given.text(option)) {
    const auto print = [](std::string_view note) {
      if (!is_follower()) print_error(note);
    };
    return lists::ListFile{*path, given.text(kColumn), print, given.number(kSkip).value_or(0)};
  }
  if (given.has(kColumn))
    throw RequestError(fmt::format("--column picks from a file; give {} FILE too", option.name()));
  if (given.has(kSkip))
    throw RequestError(
        fmt::format("--skip leaves out lines of a file; give {} FILE too", option.name()));
  return std::nullopt;
}

}  // namespace warpsieve::cli
