// The library in a process that forks, or that cannot start threads.
#include <sys/resource.h>

#include "support/catch.hpp"
#include "support/child.hpp"
#include "support/folder.hpp"
#include "support/system.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

bool counts_rightly(Sieve& sieve) {
  return sieve.count(0, 1'000'000'000, {.method = Method::kSieve}) == 50'847'534 &&
         sieve.count(0, 1'000'000'000'000, {.method = Method::kCombinatorial}) == 37'607'912'018;
}

TEST_CASE("a forked child counts, with its parent's sieve or a new one") {
  Sieve sieve({.threads = 2});
  REQUIRE(counts_rightly(sieve));
  CHECK(holds_in_child([&] {
    Sieve fresh({.threads = 2});
    return counts_rightly(sieve) && counts_rightly(fresh);
  }));
  CHECK(counts_rightly(sieve));
}

#ifndef __SANITIZE_ADDRESS__  // its own threads and maps need what is limited here
TEST_CASE_IF(kOnLinux, "without threads, a call works on one or throws MachineError") {
  const Folder folder;
  std::filesystem::permissions(folder / "", std::filesystem::perms::all);
  CHECK(holds_in_child([&] {
    constexpr uid_t kNobody = 65534;  // the limit does not bind root
    const rlimit one{1, 1};
    if ((getuid() == 0 && setuid(kNobody) != 0) || setrlimit(RLIMIT_NPROC, &one) != 0) return false;
    Sieve sieve({.threads = 4});
    sieve.export_table(0, 100'000'000, folder / "table");
    if (!counts_rightly(sieve) || sieve.to_vector(0, 100'000'000).size() != 5'761'455) return false;
    const CallOptions saved{.checkpoint = folder / "c"};
    return message_of<MachineError>([&] { sieve.sum(0, 9, saved); })
        .starts_with("cannot start a thread");
  }));
}
#endif

}  // namespace
}  // namespace warpsieve::test
