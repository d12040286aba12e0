// What must hold for any input to our own parsers. libFuzzer and the seeded tests share it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace warpsieve::test {

struct Parser {
  std::string name;

  /// Valid inputs to start from.
  std::vector<std::string> (*samples)();

  /// Returns whether the input was accepted. It throws only if the parser is at fault.
  bool (*attempt)(const std::string& input);
};

std::span<const Parser> parsers();

}  // namespace warpsieve::test
