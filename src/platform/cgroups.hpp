#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpsieve {

/// The folders of the control groups that may limit this process, of either version.
/// `root` stands for "/".
std::vector<std::filesystem::path> control_groups(const std::string& controller,
                                                  const std::filesystem::path& root);

}  // namespace warpsieve
