// A list that ends after its first matches is the start of the whole list, in every format.
#include "api/solver.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

std::string written(const Scheduler& scheduler, const Selection& selection, WideRange range,
                    const ListShape& shape) {
  std::string bytes;
  write_list(scheduler, selection, range, shape,
             [&](std::span<const u8> more) { bytes += files::text_in(more); });
  return bytes;
}

std::string first_rows(const std::string& whole, RowFormat format, u32 members, u64 rows) {
  if (format == RowFormat::kU64) return whole.substr(0, rows * members * sizeof(u64));
  if (format == RowFormat::kNpy) {
    const std::string words =
        first_rows(whole.substr(kNpyHeaderBytes), RowFormat::kU64, members, rows);
    return npy_header(words.size() / sizeof(u64) / members, members) + words;
  }
  std::size_t end = 0;
  for (u64 line = format == RowFormat::kCsv ? 0 : 1; line <= rows && end < whole.size(); ++line)
    end = whole.find('\n', end) + 1;
  return whole.substr(0, end);
}

const std::array kFormats{RowFormat::kText, RowFormat::kCsv, RowFormat::kBFile, RowFormat::kNpy,
                          RowFormat::kU64};

TEST_CASE("the first matches are the start of the list, on one engine or a team") {
  const Engine engine = cpu_engine();
  const std::vector<Engine> team = engines_with_chunks({2400, 7000});
  for (const Selection& selection :
       {Selection(), Selection::of_tuplets(3), Selection().within({10, 7}),
        Selection::of_pattern({{6, -1}, {12, -1}}),
        Selection::of_pattern({{1, 0}, {1, 2}, {1, 4}})}) {
    for (const WideRange range :
         {WideRange(0, 50'000), WideRange(kMaxU64 - 9000, kMaxU64 + u128{9000})}) {
      for (const RowFormat format : kFormats) {
        if (is_binary(format) && !range.narrow()) continue;
        const std::string whole = written(engine, selection, range, {format});
        for (const u64 first : {0, 1, 5, 17, 300, 100'000}) {
          CAPTURE(selection.options(), static_cast<u64>(range.start), name_of(format), first);
          const ListShape shape{format, false, First{first}};
          const std::string expected = first_rows(whole, format, selection.size(), first);
          CHECK((written(engine, selection, range, shape) == expected));
          if (first == 300 && range.narrow())
            CHECK((written(Scheduler(on(team)), selection, range, shape) == expected));
        }
      }
    }
  }
}

TEST_CASE("a list that is cut or numbered resumes where it was interrupted") {
  const Engine engine = wrapped_engine(2400);
  const Selection twins = Selection::of_tuplets(2);
  const Range range{0, 300'000};
  for (const RowFormat format : kFormats) {
    for (const std::optional<First>& first : {std::optional<First>(), std::optional(First{2000})}) {
      CAPTURE(name_of(format), first.has_value());
      const Folder folder;
      const ListShape shape{format, false, first};
      const auto write = [&](Resources resources) {
        const u64 header_bytes = format == RowFormat::kNpy ? kNpyHeaderBytes : 0;
        JobFiles files({.checkpoint = folder / "c"},
                       files::Target{.path = folder / "out", .header_bytes = header_bytes}, false);
        resources.checkpoint = files.checkpoint();
        write_list(Scheduler(resources), twins, range, shape, files.output());
        files.finish();
      };
      for (const double share : {0.3, 0.7})
        CHECK_THROWS_AS(write(interrupted_after(share, on(engine))), Interrupted);
      write(on(engine));
      write(on(engine));  // a finished job accepts its own file
      CHECK((read_file(folder / "out") == written(cpu_engine(), twins, range, shape)));
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
