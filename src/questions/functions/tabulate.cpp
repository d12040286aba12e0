#include "questions/functions/tabulate.hpp"

#include <fmt/compile.h>

#include "matches/phases.hpp"
#include "platform/clones.hpp"
#include "platform/ordered_output.hpp"
#include "platform/threads.hpp"
#include "questions/factors/factorization.hpp"

namespace warpsieve::functions {
namespace {

// Values that are not kept pass through a buffer of the first size, or under a cap, of the second.
constexpr u64 kBufferBytes = 64 * kMiB;
constexpr u64 kCappedBufferBytes = 2 * kMiB;

constexpr u64 kRowsAtOnce = 8192;
constexpr u64 kLongestRow = 20 + 1 + 21 + 1;

// No single wrong value of up to 64 bits can leave it the same.
template <class Value>
WARPSIEVE_VECTOR_CLONES u64 weighted_sum(u64 start, const Value* values, u64 size) {
  u64 sum = 0;
  for (u64 i = 0; i < size; ++i) {
    auto word = static_cast<u64>(+values[i]);
    if constexpr (sizeof(Value) > sizeof(u64)) word ^= static_cast<u64>(values[i] >> 64);
    sum += word * (2 * (start + i) + 1);
  }
  return sum;
}

// Gives `take` the values of a unit, a piece at a time, and returns their digest.
u64 pass_values(const Engine& engine, Values& values, u32 bytes, const WorkUnit& unit,
                const std::function<void(u64 start, std::span<const u8>)>& take) {
  const u64 room = engine.memory_cap && !engine.gpu ? kCappedBufferBytes : kBufferBytes;
  const Pages buffer(room);
  u64 digest = 0;
  for_each_chunk(values, unit, room / bytes, [&](Range chunk) {
    values.fill(chunk, buffer.data());
    const std::span own(buffer.data(), (chunk.stop - chunk.start + 1) * bytes);
    digest += digest_of(chunk.start, own, bytes);
    take(chunk.start, own);
  });
  return digest;
}

char separator_of(RowFormat format) {
  return format == RowFormat::kCsv ? ',' : format == RowFormat::kBFile ? ' ' : '\t';
}

void write_rows(u64 start, std::span<const u8> bytes, u32 size, char separator,
                OrderedOutput& output, const files::ByteSink& sink) {
  with_value_type(size, [&]<class Value>() {
    const std::span values = files::values_in<Value>(bytes);
    const auto write = [&](u64 piece, u8* room) {
      auto* end = reinterpret_cast<char*>(room);
      for (u64 i = piece * kRowsAtOnce; i < std::min<u64>(values.size(), (piece + 1) * kRowsAtOnce);
           ++i)
        end = fmt::format_to(end, FMT_COMPILE("{}{}{}\n"), start + i, separator, +values[i]);
      return reinterpret_cast<u8*>(end);
    };
    output.write(divide_up(values.size(), kRowsAtOnce), write, sink);
  });
}

// All that stands before the row of 1.
std::string heading_of(const ValueJob& job, RowFormat format, bool has_header) {
  const auto [start, stop] = job.range;
  const u32 bytes = value_bytes(job.function, stop);
  if (format == RowFormat::kNpy) {
    return npy_header(stop - start + 1, 1, fmt::format("<i{}", bytes)) +
           std::string(start == 0 ? bytes : 0, '\0');
  }
  const char separator = separator_of(format);
  return (has_header || format == RowFormat::kCsv
              ? fmt::format("n{}{}\n", separator, name_of(job.function))
              : "") +
         (start == 0 ? fmt::format("0{}0\n", separator) : "");
}

}  // namespace

void for_each_chunk(const Values& values, const WorkUnit& unit, u64 most,
                    const std::function<void(Range)>& visit) {
  const auto cut = [&](Range rest) { return rest.first(std::min(most, values.most_numbers())); };
  for_each_piece(unit.indices, cut, [&](Range chunk) {
    visit(chunk);
    if (unit.progress) unit.progress(chunk);
  });
}

u32 array_item_bytes(Function function, u64 stop) {
  const u32 bytes = value_bytes(function, stop);
  if (bytes < sizeof(i64) || (bytes == sizeof(i64) && stop >> 63 == 0)) return bytes;
  throw RequestError(fmt::format(
      "an array of {} ends at {}, past which its values can pass 2^63-1\nRows of text go further.",
      name_of(function), function == Function::kSigma ? "2^60" : "2^63-1"));
}

void fill_array(const Scheduler& scheduler, const ValueJob& job, void* values, CudaStream stream) {
  const u64 bytes = array_item_bytes(job.function, job.range.stop);
  const u64 zeros = job.range.start == 0 ? bytes : 0;
  job.fills_device ? zero_on_gpu(values, zeros, stream) : void(std::memset(values, 0, zeros));
  if (job.range.stop == 0) return;
  auto phase = value_phase<NoResult>(
      "tabulate", job, [&](const Engine& /*engine*/, Values& own, const WorkUnit& unit) {
        for_each_chunk(own, unit, kMaxU64, [&](Range chunk) {
          own.fill(chunk, static_cast<u8*>(values) + (chunk.start - job.range.start) * bytes);
        });
        return NoResult{};
      });
  phase.spec.cost.cpu_seconds = {};  // a spot check would write to the array too
  scheduler.run(phase);
}

u64 digest_of(u64 start, std::span<const u8> values, u32 bytes) {
  return with_value_type(bytes, [&]<class Value>() {
    return weighted_sum(start, files::values_in<Value>(values).data(), values.size() / bytes);
  });
}

u64 digest_values(const Scheduler& scheduler, const ValueJob& job) {
  if (job.range.stop == 0) return 0;
  const u32 bytes = value_bytes(job.function, job.range.stop);
  return scheduler.run(value_phase<u64>(
      "digest of values", job, [&](const Engine& engine, Values& values, const WorkUnit& unit) {
        return pass_values(engine, values, bytes, unit,
                           [](u64 /*start*/, std::span<const u8> /*values*/) {});
      }));
}

u64 write_values(const Scheduler& scheduler, const ValueJob& job, RowFormat format, bool has_header,
                 const files::ByteSink& sink) {
  const std::string name = fmt::format("tabulate {} --format {}{}", name_of(job.function),
                                       name_of(format), has_header ? " --header" : "");
  scheduler.name_job(name, job.range);
  write_heading(scheduler, heading_of(job, format, has_header), sink);
  if (job.range.stop == 0) return 0;

  const u32 bytes = value_bytes(job.function, job.range.stop);
  auto phase =
      value_phase<u64>(name, job, [&](const Engine& engine, Values& values, const WorkUnit& unit) {
        OrderedOutput output(engine.threads, kRowsAtOnce * kLongestRow);
        return pass_values(engine, values, bytes, unit, [&](u64 start, std::span<const u8> own) {
          is_binary(format)
              ? unit.output(own)
              : write_rows(start, own, bytes, separator_of(format), output, unit.output);
        });
      });
  phase.spec.output = {sink, static_cast<double>(is_binary(format) ? bytes : kLongestRow)};
  return scheduler.run(phase);
}

u64 least_bytes(const ValueJob& job, RowFormat format) {
  const auto [start, stop] = job.range;
  if (format == RowFormat::kU64)
    throw RequestError("--format u64 has no signed or narrow values; use npy");
  const u32 row = format == RowFormat::kNpy ? array_item_bytes(job.function, stop)
                                            : factors::decimal_length(start) + 3;
  return static_cast<u64>(std::min(job.range.width() * row, 1e19));
}

Histogram count_values(const Scheduler& scheduler, const ValueJob& job) {
  if (job.range.stop == 0) return {};
  auto phase = value_phase<Histogram>(
      fmt::format("tabulate {} --histogram", name_of(job.function)), job,
      [](const Engine& /*engine*/, Values& values, const WorkUnit& unit) {
        Histogram part;
        for_each_chunk(values, unit, kMaxU64, [&](Range chunk) { values.count(chunk, part); });
        return part;
      });
  return scheduler.run(phase);
}

}  // namespace warpsieve::functions
