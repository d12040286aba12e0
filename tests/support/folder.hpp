#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace warpsieve::test {

inline std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// An empty folder that goes away with all that is in it.
class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "warpsieve-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const {
    std::filesystem::remove(*this / name);  // truncating instead makes some file systems sync
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }

  /// A shell command that runs in the folder.
  std::string in(const std::string& command) const { return "cd " + path_ + " && " + command; }

 private:
  std::string path_;
};

}  // namespace warpsieve::test
