#include "questions/row_formats.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "matches/phases.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {
namespace {

// A narrow counter lets the compiler compare many bytes at once.
u64 count_lines(std::string_view text) {
  constexpr std::size_t kBlockBytes = 240;
  u64 lines = 0;
  for (std::size_t first = 0; first < text.size(); first += kBlockBytes) {
    u8 own = 0;
    for (const char byte : text.substr(first, kBlockBytes)) own += byte == '\n' ? 1 : 0;
    lines += own;
  }
  return lines;
}

u64 stored_rows(const Scheduler& scheduler, const RowFinish& finish) {
  if (scheduler.checkpoint() == nullptr) return 0;
  const checkpoints::PartialOutput& output = *scheduler.checkpoint()->output();
  const u64 bytes = output.mark().bytes - finish.heading_bytes;
  if (finish.row_bytes != 0) return bytes / finish.row_bytes;
  u64 lines = 0;
  output.file().copy_to(
      [&](std::span<const u8> more) { lines += count_lines(files::text_in(more)); },
      finish.heading_bytes, bytes);
  return lines;
}

// These two return how many rows they have passed on.

u64 pass_rows(std::span<const u8> bytes, u64 row_bytes, u64 most, const files::ByteSink& sink) {
  const u64 rows = std::min(bytes.size() / row_bytes, most);
  if (rows != 0) sink(bytes.first(rows * row_bytes));
  return rows;
}

// Each line gets its index in front, unless that of the first is 0.
u64 pass_lines(std::string_view text, u64 index, u64 most, const files::ByteSink& sink) {
  u64 lines = count_lines(text);
  for (; lines > most; --lines) text = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
  if (lines != 0 && index == 0) sink(files::bytes_of(text));
  if (lines == 0 || index == 0) return lines;

  thread_local std::string numbered;
  const std::size_t longest = fmt::formatted_size("{} ", index + lines);
  numbered.resize(std::max<u64>(numbered.size(), text.size() + lines * longest));
  char* out = numbered.data();
  for (const char* next = text.data(); next != text.data() + text.size();) {
    out = fmt::format_to(out, FMT_COMPILE("{} "), index++);
    while ((*out++ = *next++) != '\n') {
    }
  }
  sink(files::bytes_of(numbered.data(), out - numbered.data()));
  return lines;
}

}  // namespace

// Version 1.0 of NumPy's format: a magic number, the length of the rest, and a padded dictionary.
std::string npy_header(u64 rows, u32 columns, std::string_view type) {
  constexpr char kLength = kNpyHeaderBytes - 10;
  const std::string shape =
      columns == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, columns);
  const std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type, shape);
  return std::string("\x93NUMPY\x01\0", 8) + kLength + '\0' +
         fmt::format("{:<{}}\n", dictionary, kLength - 1);
}

void write_heading(const Scheduler& scheduler, const std::string& heading,
                   const files::ByteSink& sink) {
  const auto write = [&](const WorkUnit& unit) {
    if (!heading.empty()) unit.output(files::bytes_of(heading));
    return NoResult{};
  };
  scheduler.run(Phase<NoResult>{
      {.id = "heading", .output = {sink}, .share = 0},
      [&](const Engine& /*engine*/, Range /*indices*/) { return Worker<NoResult>{write}; }});
}

files::ByteSink finishing_rows(const Scheduler& scheduler, const RowFinish& finish,
                               files::ByteSink sink) {
  if (!finish.most && !finish.is_numbered) return sink;
  const auto passed = std::make_shared<u64>(stored_rows(scheduler, finish));
  return [=, sink = std::move(sink)](std::span<const u8> bytes) {
    const u64 most = finish.most.value_or(kMaxU64) - *passed;
    const u64 index = finish.is_numbered ? *passed + 1 : 0;
    *passed += finish.row_bytes != 0 ? pass_rows(bytes, finish.row_bytes, most, sink)
                                     : pass_lines(files::text_in(bytes), index, most, sink);
  };
}

}  // namespace warpsieve
