// libFuzzer's way in: fuzzer --parser=NAME CORPUS. It adds the parser's samples to the corpus.
#include <algorithm>
#include <cstdint>
#include <fstream>
#include <stdexcept>

#include "fuzz/parsers.hpp"

namespace {

const warpsieve::test::Parser* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::vector<std::string> arguments(*argv, *argv + *argc);
  for (const warpsieve::test::Parser& parser : warpsieve::test::parsers()) {
    if (std::ranges::count(arguments, "--parser=" + parser.name) != 0) chosen = &parser;
  }
  if (chosen == nullptr) throw std::invalid_argument("name a parser with --parser=NAME");
  int index = 0;
  for (const std::string& sample : chosen->samples()) {
    std::ofstream(arguments.back() + "/sample-" + std::to_string(index++)) << sample;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->attempt({data, data + size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
