#include "platform/threads.hpp"

#include <numeric>
#include <set>

#include "platform/ordered_output.hpp"
#include "support/catch.hpp"
#include "support/child.hpp"

namespace warpsieve::test {
namespace {

struct Stop {};

TEST_CASE("each task runs once, in any number of rounds and on any number of threads") {
  for (u32 round = 0; round < 3000; ++round) {
    std::vector<std::atomic<u32>> runs(round % 23);
    parallel_for(runs.size(), 1 + round % 5, [&](u64 task) { ++runs[task]; });
    REQUIRE(std::count(runs.begin(), runs.end(), 1U) == std::ssize(runs));
  }
  std::vector<u64> indices(1001);
  parallel_for(indices.size(), 64, 3, [&](u64 index) { indices[index] = index; });
  CHECK(std::accumulate(indices.begin(), indices.end(), u64{0}) == 500'500);
}

TEST_CASE("threads really work side by side, and each has a number of its own") {
  std::mutex mutex;
  std::set<u32> numbers;
  std::atomic<u32> arrived = 0;
  WaitingRoom room;
  repeat_in_parallel(4, [&](u32 thread) {
    ++arrived;
    room.notify();
    room.wait_until([&] { return arrived == 4; });
    const std::lock_guard lock(mutex);
    numbers.insert(thread);
    return false;
  });
  CHECK(numbers == std::set<u32>{0, 1, 2, 3});
}

TEST_CASE("a heartbeat that throws ends work that would never end, unless it is silenced") {
  const Heartbeat heartbeat([] { throw Stop(); });
  for (const u32 threads : {1, 3})
    CHECK_THROWS_AS(repeat_in_parallel(threads, [](u32 /*thread*/) { return true; }), Stop);
  const Heartbeat silence;
  CHECK_NOTHROW(parallel_for(3, 1, [](u64 /*task*/) {}));
}

TEST_CASE("output stays in order, and ends with the piece whose sink fails") {
  OrderedOutput output(4, 1);
  std::vector<u8> written;
  const auto make = [](u64 piece, u8* room) { return *room = static_cast<u8>(piece), room + 1; };
  const auto sink = [&](std::span<const u8> bytes) {
    if (bytes.front() == 200) throw Stop();
    written.push_back(bytes.front());
  };
  CHECK_THROWS_AS(output.write(250, make, sink), Stop);
  std::vector<u8> expected(200);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(written == expected);
}

#ifndef __SANITIZE_ADDRESS__  // a child would seem to leak what its parent's threads hold
TEST_CASE("a sink may end the process while other threads wait for their turn") {
  CHECK(holds_in_child([] {
    const std::thread::id caller = std::this_thread::get_id();
    OrderedOutput(3, 1).write(
        kMaxU64, [](u64 /*piece*/, u8* room) { return room; },
        [&](std::span<const u8> /*bytes*/) {
          if (std::this_thread::get_id() == caller) std::exit(0);
        });
    return false;
  }));
}
#endif

}  // namespace
}  // namespace warpsieve::test
