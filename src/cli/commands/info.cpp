#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "formulas/gourdon/math/formula.hpp"
#include "platform/limits.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "sieve/gpu_access.hpp"
#include "sieve/table/table_file.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kDescribed{"table", "[FILE]", "A table to describe"};

struct Machine {
  u32 threads = usable_threads();
  std::string_view vector_path = cpu::available_paths().front().name;
  std::vector<gpu::DeviceDescription> gpus;
  std::string gpu_problem;  // why the default GPU cannot be used, if it cannot
};

Machine survey_machine() {
  Machine machine;
  try {
    machine.gpus = describe_gpus();
    open_gpu(0);
    make_gpu_engine(1);
  } catch (const MachineError& error) {
    machine.gpu_problem = error.what();
  }
  return machine;
}

std::string capability_of(const gpu::DeviceDescription& gpu) {
  return fmt::format("{}.{}", gpu.capability_major, gpu.capability_minor);
}

std::string as_text(const Machine& machine) {
  std::string text =
      fmt::format("warpsieve  {}, for numbers up to {}\n", WARPSIEVE_VERSION, kMaxU128);
  text += fmt::format(
      "           tables, factors, races, Goldbach searches and binary lists up to {}\n", kMaxU64);
  text += fmt::format("           counts by formula up to {}\n", gourdon::kMostX);
  text +=
      fmt::format("           tests, factor, nth and windows of primes up to {} bits\n", kMostBits);
  text += fmt::format("cpu        {}, threads: {}\n", machine.vector_path, machine.threads);
  text += fmt::format("reference  plain, threads: {}\n", machine.threads);
  text += fmt::format("gpu        {}\n",
                      machine.gpu_problem.empty() ? "ready" : "unusable: " + machine.gpu_problem);
  for (std::size_t index = 0; index < machine.gpus.size(); ++index) {
    const gpu::DeviceDescription& gpu = machine.gpus[index];
    text += fmt::format("device {:<4}{}, compute capability {}, {} MiB\n", index, gpu.name,
                        capability_of(gpu), gpu.memory_bytes / kMiB);
    text += fmt::format("           {} multiprocessors, {} KiB of shared memory a block\n",
                        gpu.limits.multiprocessors, gpu.limits.shared_bytes_per_block / kKiB);
  }
  return text;
}

std::string as_json(const Machine& machine) {
  std::vector<JsonObject> engines(3);
  engines[0].text("name", "gpu").flag("usable", machine.gpu_problem.empty());
  if (!machine.gpu_problem.empty()) engines[0].text("reason", machine.gpu_problem);
  engines[1].text("name", "cpu").flag("usable", true).text("kernel", machine.vector_path);
  engines[2].text("name", "reference").flag("usable", true);

  std::vector<JsonObject> devices;
  for (const gpu::DeviceDescription& gpu : machine.gpus) {
    JsonObject device;
    device.integer("index", devices.size()).text("name", gpu.name);
    device.text("compute_capability", capability_of(gpu)).integer("memory_bytes", gpu.memory_bytes);
    device.integer("multiprocessors", gpu.limits.multiprocessors);
    devices.push_back(device.integer("shared_bytes_per_block", gpu.limits.shared_bytes_per_block));
  }
  JsonObject json;
  json.text("version", WARPSIEVE_VERSION)
      .exact("max_stop", kMaxU128)
      .exact("max_stop_64_bit", kMaxU64)
      .integer("max_bits", kMostBits)
      .exact("max_stop_combinatorial", gourdon::kMostX)
      .integer("threads", machine.threads);
  return json.objects("engines", engines).objects("devices", devices).line();
}

std::string as_text(const tables::TableFile& table) {
  const tables::Header& header = table.header();
  return fmt::format(
      "range    {} to {}\nprimes   {}\nlayout   {}\nformat   version {}\nsize     {} bytes; "
      "blocks: {}\n",
      header.range.start, header.range.stop, table.primes(), name_of(header.layout), header.version,
      header.file_bytes(), header.blocks());
}

std::string as_json(const tables::TableFile& table) {
  const tables::Header& header = table.header();
  JsonObject json = json_of({.range = header.range}).exact("count", table.primes());
  json.text("layout", name_of(header.layout)).integer("format_version", header.version);
  return json.exact("bytes", header.file_bytes()).exact("blocks", header.blocks()).line();
}

ExitStatus print_info(const Arguments& given) {
  const auto print = [&](const auto& subject) {
    print_result(given.has(kJson) ? as_json(subject) : as_text(subject));
  };
  const Words& paths = given.positional;
  if (paths.size() > 1) throw RequestError("info describes one table at a time");
  paths.empty() ? print(survey_machine()) : print(tables::TableFile(paths.front()));
  return ExitStatus::kDone;
}

}  // namespace

Command info_command() {
  return {"info", "Show the engines, the GPUs and their limits, or describe a table", "--json",
          Options{kDescribed, kJson}, print_info};
}

}  // namespace warpsieve::cli
