#include "math/integers.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "warpsieve/warpsieve.h"

namespace warpsieve::test {
namespace {

int add_up_to_a_thousand(const u64* primes, std::size_t count, void* context) {
  u64& sum = *static_cast<u64*>(context);
  for (std::size_t i = 0; i < count; ++i) sum += primes[i];
  return sum > 1000 ? 1 : 0;
}

TEST_CASE("the C interface answers, with or without a sieve") {
  const Folder folder;
  warpsieve_sieve* cpu = nullptr;
  warpsieve_sieve* table = nullptr;
  REQUIRE(warpsieve_open(WARPSIEVE_CPU, 1, &cpu) == WARPSIEVE_OK);
  REQUIRE(warpsieve_export_table(cpu, 0, 100'000, (folder / "t").c_str()) == WARPSIEVE_OK);
  REQUIRE(warpsieve_open_table((folder / "t").c_str(), &table) == WARPSIEVE_OK);
  for (warpsieve_sieve* sieve : {cpu, table, static_cast<warpsieve_sieve*>(nullptr)}) {
    u64 result = 0;
    CHECK((warpsieve_count(sieve, 0, 100'000, &result) == WARPSIEVE_OK && result == 9592));
    CHECK((warpsieve_count_tuplets(sieve, 0, 100, 2, &result) == WARPSIEVE_OK && result == 8));
    CHECK((warpsieve_nth(sieve, 1, 2, &result) == WARPSIEVE_OK && result == 3));
    CHECK(warpsieve_for_each(sieve, 0, 10, add_up_to_a_thousand, &result) == WARPSIEVE_OK);
    CHECK(result == 3 + 17);
    CHECK(warpsieve_for_each(sieve, 0, 999, add_up_to_a_thousand, &result) == WARPSIEVE_CANCELLED);
    warpsieve_close(sieve);
  }
  u64 high = 0;
  u64 low = 0;
  CHECK(warpsieve_sum(nullptr, kMaxU64 - 90, kMaxU64, &high, &low) == WARPSIEVE_OK);
  CHECK((high == 1 && low == u64{0} - 59 - 83));
}

int stop_after_a_report(double done, void* context) {
  *static_cast<double*>(context) = done;
  return 1;
}

TEST_CASE("a C caller can cancel a count, and resume it from a checkpoint") {
  const Folder folder;
  warpsieve_sieve* sieve = nullptr;
  double done = -1;
  u64 count = 0;
  REQUIRE(warpsieve_open(WARPSIEVE_CPU, 1, &sieve) == WARPSIEVE_OK);
  REQUIRE(warpsieve_set_checkpoint(sieve, (folder / "c").c_str()) == WARPSIEVE_OK);
  REQUIRE(warpsieve_set_progress(sieve, stop_after_a_report, &done) == WARPSIEVE_OK);
  CHECK(warpsieve_count(sieve, 0, 1'000'000'000, &count) == WARPSIEVE_CANCELLED);
  CHECK((done >= 0 && done < 1 && count == 0));
  REQUIRE(warpsieve_set_progress(sieve, nullptr, nullptr) == WARPSIEVE_OK);
  CHECK(warpsieve_count(sieve, 0, 9, &count) == WARPSIEVE_REQUEST_ERROR);  // another job's file
  CHECK((warpsieve_count(sieve, 0, 1'000'000'000, &count) == WARPSIEVE_OK && count == 50'847'534));
  CHECK(warpsieve_set_progress(nullptr, nullptr, nullptr) == WARPSIEVE_REQUEST_ERROR);
  warpsieve_close(sieve);
}

TEST_CASE("the C interface turns each error into its status and its cause") {
  const Folder folder;
  warpsieve_sieve* sieve = nullptr;
  u64 result = 5;
  CHECK(warpsieve_nth(nullptr, 0, 0, &result) == WARPSIEVE_REQUEST_ERROR);
  CHECK((contains(warpsieve_last_error(), "n is 0") && result == 5));
  CHECK(warpsieve_count(nullptr, 0, 9, nullptr) == WARPSIEVE_REQUEST_ERROR);
  CHECK(warpsieve_for_each(nullptr, 0, 9, nullptr, nullptr) == WARPSIEVE_REQUEST_ERROR);
  CHECK(warpsieve_open(9, 0, &sieve) == WARPSIEVE_REQUEST_ERROR);
  CHECK(warpsieve_open_table(folder.write("t", "text").c_str(), &sieve) == WARPSIEVE_DATA_ERROR);
  REQUIRE(warpsieve_open(WARPSIEVE_GPU, 0, &sieve) == WARPSIEVE_OK);
  CHECK(warpsieve_count(sieve, 0, 9, &result) == WARPSIEVE_MACHINE_ERROR);
  CHECK(contains(warpsieve_last_error(), "without CUDA"));
  warpsieve_close(sieve);
}

}  // namespace
}  // namespace warpsieve::test
