#pragma once

#include <string>
#include <vector>

namespace warpsieve::cli {

/// "Did you mean 'count'? " for the name that the word misspells or begins, and otherwise nothing.
std::string suggestion(const std::string& word, const std::vector<std::string>& names);

}  // namespace warpsieve::cli
