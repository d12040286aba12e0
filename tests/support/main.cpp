#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "support/catch.hpp"
#include "support/platform.hpp"

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  if (const auto reason = warpsieve::test::reason_to_skip()) {
    std::cout << "skipped: " << *reason << '\n';
    return kSkipped;
  }
  for (const std::string& name : skipped_tests()) std::cerr << "skipped: " << name << '\n';
  Catch::Session session;
  session.configData().warnings = Catch::WarnAbout::NoAssertions;  // such a test then fails
  return session.run(argc, argv) == 0 ? 0 : 1;
}
