// The manual's examples do what it says.
#include <fmt/format.h>

#include <csignal>
#include <regex>
#include "cli/expectations.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

// NumPy may belong to the system's Python, and another one come first on the PATH.
std::string python() {
  return run("python3 -c 'import numpy'").status == 0 ? "python3" : "/usr/bin/python3";
}

// The commands that follow "$ " in a page's code blocks, each with the lines below it.
Cases transcripts(const std::string& page) {
  Cases cases;
  std::istringstream lines(read_file(page));
  bool in_output = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("$ ")) {
      cases.emplace_back(line.substr(2), "");
      in_output = true;
    } else if (line.starts_with("```")) {
      in_output = false;
    } else if (in_output) {
      cases.back().second += line + "\n";
    }
  }
  return cases;
}

TEST_CASE("the commands in the manual print what it shows") {
  const Folder folder;
  Cases cases;
  for (const std::filesystem::path& page :
       std::filesystem::directory_iterator(WARPSIEVE_ROOT "/docs"))
    std::ranges::copy(transcripts(page), std::back_inserter(cases));
  CHECK(cases.size() >= 20);
  for (const auto& [command, output] : cases) {
    CAPTURE(command);
    const Outcome outcome = run(folder.in("bash -o pipefail " + folder.write("example", command)));
    CHECK(outcome.out == output);
    if (contains(output, "MISMATCH")) {
      CHECK(outcome.status == 1);
    } else if (outcome.status != 0) {
      // An example may also cut its command short.
      CHECK(outcome.status == (command.starts_with("timeout") ? 124 : 128 + SIGPIPE));
    }
  }
}

// As GitHub names a heading's anchor.
bool has_heading(const std::string& page, const std::string& anchor) {
  std::istringstream lines(read_file(page));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string name;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') name += '-';
      if (std::isalnum(letter) != 0) name += static_cast<char>(std::tolower(letter));
    }
    if (name == anchor) return true;
  }
  return false;
}

TEST_CASE("every link within the manual leads to a file, and to a heading of it") {
  namespace fs = std::filesystem;
  std::vector<fs::path> pages(fs::directory_iterator(WARPSIEVE_ROOT "/docs"), {});
  pages.emplace_back(WARPSIEVE_ROOT "/README.md");
  int checked = 0;
  for (const fs::path& page : pages) {
    const std::string text = read_file(page);
    for (auto start = text.find("]("); start != std::string::npos; start = text.find("](", start)) {
      start += 2;
      const std::string link = text.substr(start, text.find(')', start) - start);
      const bool is_lambda = contains(link, " ");
      if (is_lambda || link.starts_with("http")) continue;
      const std::size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      CAPTURE(page.string(), link);
      CHECK(fs::exists(target));
      if (hash != std::string::npos) CHECK(has_heading(target, link.substr(hash + 1)));
      ++checked;
    }
  }
  CHECK(checked > 100);
}

TEST_CASE("the NumPy reader reads every layout") {
  const Folder folder;
  const std::string reader = python() + " " WARPSIEVE_DOCS_CODE "/read_table.py";
  for (const char* layout : {"mod30", "mod6", "odd"}) {
    for (const char* range : {"0 1e5", "3 31", "2^64-1e4 2^64-1"}) {
      check_outputs({{folder.in(fmt::format("warpsieve export {} --layout {} -o t --force && {} t",
                                            range, layout, reader)),
                      run(fmt::format("warpsieve list {}", range)).out}});
    }
  }
}

TEST_CASE("NumPy loads a list") {
  const Folder folder;
  check_outputs({{folder.in("warpsieve list 10 --format npy -o p.npy && " + python() +
                            " -c \"import numpy; print(repr(numpy.load('p.npy')))\""),
                  "array([2, 3, 5, 7], dtype=uint64)\n"}});
}

TEST_CASE("the example of the stages prints what its comments say") {
  check_outputs({{WARPSIEVE_DOCS_CODE "/stages_example_on_shim", "9 1\n-1 4\n4 1\n"}});
}

TEST_CASE("the examples of the library print what their comments say") {
  const Folder folder;
  check_outputs({{folder.in(WARPSIEVE_DOCS_CODE "/library_example | xargs"),
                  "97 101 103 50847534 15485863 114 25 8169\n"},
                 {WARPSIEVE_DOCS_CODE "/device_example_on_shim", "999983\n"}});
}

TEST_CASE("the man page has every command and every option") {
  const std::string page = run("sed 's/\\\\-/-/g' " WARPSIEVE_ROOT "/packaging/warpsieve.1").out;
  std::istringstream names(run("commands=$(warpsieve --help | sed -n '/^Commands/,/^$/s/^  "
                               "\\([a-z]*\\) .*/\\1/p'); echo $commands; "
                               "for command in '' $commands; do warpsieve $command --help; done | "
                               "grep -oE -- '--[a-z-]+' | sort -u")
                               .out);
  int checked = 0;
  for (std::string name; names >> name; ++checked) {
    CAPTURE(name);
    CHECK(std::regex_search(page, std::regex("(^|[^-a-zA-Z]|\\\\f[A-Z])" + name + "(?![-a-z])")));
  }
  CHECK(checked > 40);
}

}  // namespace
}  // namespace warpsieve::test
