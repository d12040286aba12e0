// What the system tells of this process and of others.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpsieve {

/// The file of the running program, with no links in its path.
std::filesystem::path program_path();

/// The parts of a process's file under /proc. There are none if the process cannot be seen, or if
/// the system has no /proc.
std::vector<std::string> read_process(const std::string& id, const char* file, char separator);

}  // namespace warpsieve
