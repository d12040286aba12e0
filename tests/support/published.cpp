#include "support/published.hpp"

#include <map>
#include <sstream>

namespace warpsieve::test {

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::vector<std::string>> published_rows(const std::string& name) {
  static const std::map<std::string, std::string> files{
#include "published_files.inc"
  };
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(files.at(name), '\n')) {
    if (!line.starts_with('#')) rows.push_back(split(line, '\t'));
  }
  rows.erase(rows.begin());
  return rows;
}

}  // namespace warpsieve::test
