#include "platform/processes.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <fstream>

namespace warpsieve {

std::filesystem::path program_path() {
#ifdef __APPLE__
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::canonical("/proc/self/exe");
#endif
}

std::vector<std::string> read_process(const std::string& id, const char* file, char separator) {
  std::ifstream stream("/proc/" + id + "/" + file);
  std::vector<std::string> parts;
  for (std::string part; !id.empty() && std::getline(stream, part, separator);)
    parts.push_back(part);
  return parts;
}

}  // namespace warpsieve
