#include "verify/known_values.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "embedded_data.hpp"

namespace warpsieve::verify {
namespace {

std::vector<std::string> data_lines() {
  std::istringstream text{std::string(kEmbeddedData)};
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::vector<KnownValue> known_values(u64 stop) {
  std::vector<KnownValue> values;
  for (const std::string& line : data_lines()) {
    if (line.empty() || line.starts_with('#')) continue;
    KnownValue value{};
    if (!(std::istringstream(line) >> value.x >> value.primes)) {
      throw std::logic_error("bad line in data/: " + line);
    }
    if (value.x <= stop) values.push_back(value);
  }
  std::ranges::sort(values, {}, &KnownValue::x);
  return values;
}

std::vector<std::string> known_sources() {
  constexpr std::string_view kLabel = "# Source: ";
  std::vector<std::string> sources;
  for (const std::string& line : data_lines()) {
    if (line.starts_with(kLabel)) sources.push_back(line.substr(kLabel.size()));
  }
  return sources;
}

}  // namespace warpsieve::verify
