// What the text of an option means.
#pragma once

#include <string>
#include <vector>

#include "math/range.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve::cli {

/// Each of these names the option in any error.
u64 number_for(std::string_view option, std::string_view text, Range allowed = {0, kMaxU64});
u128 wide_number_for(std::string_view option, std::string_view text);
u128 step_for(std::string_view option, std::string_view text);
u64 primesieve_number_for(std::string_view option, std::string_view text);
double decimal_for(std::string_view option, std::string_view text);
u64 bytes_for(std::string_view option, std::string_view text);
std::vector<LinearForm> pattern_for(std::string_view option, std::string_view text);
std::vector<int> devices_for(const std::string& text);

std::size_t index_for(std::string_view option, std::string_view text,
                      const std::vector<std::string_view>& names);

template <class Choice>
Choice choice_for(std::string_view option, std::string_view text,
                  std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  std::vector<std::string_view> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  return choices.begin()[index_for(option, text, names)].second;
}

/// Takes options, each with whether it was given.
void refuse_more_than_one(std::initializer_list<std::pair<std::string_view, bool>> options);

}  // namespace warpsieve::cli
