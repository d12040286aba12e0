#include <array>
#include <cstring>
#include <numeric>

#include "questions/export/export_table.hpp"
#include "questions/nth/nth.hpp"
#include "sieve/table/table_engine.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/oracle.hpp"
#include "support/wrapped_engine.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

using tables::Layout;

constexpr std::array kLayouts{Layout::kMod30, Layout::kMod6, Layout::kOdd};

files::ByteSink appending_to(std::string& text) {
  return [&text](std::span<const u8> bytes) { text.append(bytes.begin(), bytes.end()); };
}

Engine open_table(const std::string& path, u32 threads) {
  return tables::make_engine(std::make_shared<tables::TableFile>(path), threads);
}

std::string table_of(Range range, Layout layout, u64 block_bytes,
                     const Engine& engine = wrapped_engine(5000)) {
  std::string bytes;
  tables::export_table(engine, range, layout, appending_to(bytes), block_bytes);
  return bytes;
}

// A bit for each number coprime to the modulus, from the start of the first byte.
std::string bits_by_gmp(Range range, u32 modulus, u32 byte_width) {
  std::string bytes(range.stop / byte_width - range.start / byte_width + 1, '\0');
  u64 bit = 0;
  for (u128 n = round_down(range.start, byte_width); n <= range.stop; ++n) {
    if (std::gcd(static_cast<u32>(n % modulus), modulus) != 1) continue;
    if (n >= range.start && verify::is_prime_by_gmp(n)) bytes[bit / 8] |= 1 << bit % 8;
    ++bit;
  }
  return bytes;
}

TEST_CASE("raw bits are as each layout defines them, for any start and stop") {
  std::vector<Range> ranges{{kMaxU64 - 3000, kMaxU64}, {kMaxU64, kMaxU64}, {65'000, 1'100'000}};
  for (u64 start = 0; start < 33; ++start)
    ranges.insert(ranges.end(), {{start, start}, {start, start * 16 + 3}});
  const auto engine = cpu_engine();
  for (const auto& [layout, byte_width] :
       {std::pair{Layout::kMod30, 30U}, {Layout::kMod6, 24U}, {Layout::kOdd, 16U}}) {
    for (const Range range : ranges) {
      CAPTURE(layout, range.start, range.stop);
      std::string bytes;
      tables::export_bits(engine, range, layout, appending_to(bytes));
      REQUIRE((bytes == bits_by_gmp(range, static_cast<u32>(layout), byte_width)));
    }
  }
}

TEST_CASE("a table's bytes depend on neither the engine nor its threads") {
  const Range range{1'000'003, 40'000'001};
  for (const Layout layout : kLayouts) {
    const std::string expected =
        table_of(range, layout, tables::kUsualBlockBytes, wrapped_engine(777'777));
    CHECK(expected.size() < tables::bytes_covering(range, layout) * 1001 / 1000);
    for (const Engine& engine :
         {cpu::make_engine(1), cpu_engine(), verify::make_reference_engine(2)}) {
      CHECK((table_of(range, layout, tables::kUsualBlockBytes, engine) == expected));
    }
  }
}

TEST_CASE("a table answers every question, within and across its blocks") {
  const Folder folder;
  std::mt19937_64 random(6);
  for (const Layout layout : kLayouts) {
    for (const Range whole : {Range{0, 9000}, Range{3, 5}, Range{1'000'037, 1'011'111},
                              Range{kMaxU64 - 4000, kMaxU64}}) {
      CAPTURE(layout, whole.start);
      const auto cpu = cpu_engine();
      const Engine table = open_table(folder.write("t", table_of(whole, layout, 24, cpu)), 2);
      check_answers(table, whole);
      std::vector<u64> numbers{whole.stop, whole.start};
      for (int round = 0; round < 200; ++round) {
        const auto [start, stop] = std::minmax(
            {random() % (whole.stop - whole.start + 1), random() % (whole.stop - whole.start + 1)});
        check_count(table, {whole.start + start, whole.start + stop});
        numbers.push_back(whole.start + start);
      }
      std::vector<u8> answers(numbers.size());
      table.source->test(numbers, answers);
      for (std::size_t i = 0; i < numbers.size(); ++i)
        REQUIRE((answers[i] != 0) == verify::is_prime_by_gmp(numbers[i]));
    }
  }
}

TEST_CASE("an index too long to hold in memory is still whole") {
  const Folder folder;
  const auto cpu = cpu_engine();
  const Engine table =
      open_table(folder.write("t", table_of({0, 100'000'000}, Layout::kMod30, 8, cpu)), 2);
  CHECK(count_primes(table, {1'000'000, 100'000'000}) == 5'761'455 - 78'498);
}

TEST_CASE("what a table does not cover is an error") {
  const Folder folder;
  const Engine table = open_table(folder.write("t", table_of({100, 1000}, Layout::kMod30, 8)), 1);
  CHECK(contains(message_of<RequestError>([&] {
                   count_primes(table, {99, 200});
                 }),
                 "covers 100 to 1000, and not all of 99 to 200"));
  CHECK(contains(message_of<RequestError>([&] {
                   nth_prime(table, {144, 99});
                 }),
                 "only 143 primes after 99 in the table"));
  CHECK_THROWS_AS(nth_prime(table, {1, 50}), RequestError);
  std::array<u8, 1> answer{};
  CHECK_THROWS_AS(table.source->test(std::array{u64{1001}}, answer), RequestError);
}

std::string fault_of(const Folder& folder, const std::string& bytes) {
  return message_of<DataError>([&] {
    const Engine table = open_table(folder.write("t", bytes), 1);
    read_bits(table, {table.coverage.range}, [](const PrimeBits&) {});
  });
}

TEST_CASE("every flipped byte is called altered, and every cut truncated") {
  const Folder folder;
  for (const Layout layout : kLayouts) {
    const std::string sound = table_of({7, 2000}, layout, 24);
    CHECK(fault_of(folder, sound) == "nothing was thrown");
    CHECK(contains(fault_of(folder, sound + '\0'), " is altered"));
    for (std::size_t index = 0; index < sound.size(); ++index) {
      CAPTURE(layout, index);
      REQUIRE(contains(fault_of(folder, sound.substr(0, index)), " is truncated"));
      for (const u8 mask : {0x01, 0x80, 0xff}) {
        std::string flipped = sound;
        flipped[index] ^= mask;
        REQUIRE(contains(fault_of(folder, flipped), " is altered"));
      }
    }
  }
}

TEST_CASE("foreign, newer and senseless files are named as such") {
  const Folder folder;
  const auto fault_of_header = [&](tables::Header header) {
    header.checksum = header.expected_checksum();
    return fault_of(folder, std::string(reinterpret_cast<const char*>(&header), sizeof(header)));
  };
  CHECK(contains(fault_of(folder, "2\n3\n5\n"), "is not a warpsieve table"));
  CHECK(contains(fault_of(folder, std::string(1000, 'x')), "is not a warpsieve table"));
  CHECK(contains(fault_of_header({.version = 2}), "is newer than this program"));
  CHECK(contains(fault_of_header({.range = {0, kMaxU64}, .block_bytes = 8}), "is truncated"));
  for (const tables::Header& header : {tables::Header{.block_bytes = 0},
                                       {.block_bytes = kGiB},
                                       {.range = {5, 4}},
                                       {.layout = Layout{7}}}) {
    CHECK(contains(fault_of_header(header), "makes no sense"));
  }
}

TEST_CASE("a query reads only the blocks that it needs") {
  const Folder folder;
  std::string bytes = table_of({0, 10'000}, Layout::kMod30, 24);
  bytes[sizeof(tables::Header) + 5000 / 30] ^= 1;
  const Engine table = open_table(folder.write("t", bytes), 1);
  CHECK(count_primes(table, {100, 10'000}) == 1229 - 25);
  CHECK(contains(message_of<DataError>([&] {
                   count_primes(table, {0, 5000});
                 }),
                 "block 6 does not match"));
}

TEST_CASE("a table that is overwritten after it was opened is refused, and never misread") {
  const Folder folder;
  const std::string other = table_of({30, 10'019}, Layout::kMod30, 24);
  const Engine table = open_table(folder.write("t", table_of({0, 9989}, Layout::kMod30, 24)), 1);
  REQUIRE(read_file(folder / "t").size() == other.size());
  std::ofstream(folder / "t", std::ios::binary) << other;
  std::array<u8, 2> answers{};
  CHECK(contains(message_of<DataError>([&] {
                   table.source->test(std::array<u64, 2>{7, 77}, answers);
                 }),
                 "altered"));
  CHECK_THROWS_AS(count_primes(table, {0, 9000}), DataError);
}

TEST_CASE("the stored tables of format version 1 open whole") {
  for (const Layout layout : kLayouts) {
    const Engine table =
        open_table(WARPSIEVE_TEST_DATA "/version-1-" + std::string(name_of(layout)) + ".wst", 1);
    CHECK((table.coverage.range == Range{2, 10'000}));
    check_bits(table, table.coverage.range);
  }
}

}  // namespace
}  // namespace warpsieve::test
