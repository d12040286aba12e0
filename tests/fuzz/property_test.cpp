// A quick, seeded stand-in for the fuzzer.
#include <random>

#include "fuzz/parsers.hpp"
#include "support/catch.hpp"

namespace warpsieve::test {
namespace {

void mutate(std::string& input, const std::string& other, std::mt19937_64& random) {
  const std::size_t place = random() % (input.size() + 1);
  const std::size_t length = 1 + random() % 8;
  switch (random() % 4) {
    case 0:
      input.erase(place, length);
      break;
    case 1:
      input.insert(place, other.substr(random() % other.size(), length));
      break;
    case 2:
      input.replace(place, length, length, random() % 2 == 0 ? '\0' : '\xff');
      break;
    default:
      if (place < input.size()) input[place] ^= static_cast<char>(1 << random() % 8);
  }
}

TEST_CASE("a parser accepts or refuses any input, and keeps its promises") {
  for (const Parser& parser : parsers()) {
    std::mt19937_64 random(12);
    const std::vector<std::string> samples = parser.samples();
    int accepted = 0;
    constexpr int kRounds = 1500;
    for (int round = 0; round < kRounds; ++round) {
      std::string input = samples[round % samples.size()];
      for (auto changes = random() % 4; changes != 0; --changes)
        mutate(input, samples[random() % samples.size()], random);
      CAPTURE(parser.name, round);
      REQUIRE_NOTHROW(accepted += parser.attempt(input) ? 1 : 0);
    }
    CAPTURE(parser.name);
    CHECK((accepted > kRounds / 10 && accepted < kRounds * 9 / 10));
  }
}

}  // namespace
}  // namespace warpsieve::test
