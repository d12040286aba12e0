#pragma once

#include <string>
#include <vector>

namespace warpsieve::test {

/// The cells of each row of data/NAME.tsv, without its source and its heading.
std::vector<std::vector<std::string>> published_rows(const std::string& name);

std::vector<std::string> split(const std::string& text, char separator);

}  // namespace warpsieve::test
