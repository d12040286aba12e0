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
  const std::string page =
      run("warpsieve --fill-template " WARPSIEVE_ROOT "/packaging/warpsieve.1 | sed 's/\\\\-/-/g'")
          .out;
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
  CHECK(contains(page, ".SH EXIT STATUS"));
  // An option that many commands have is described once, and named under each.
  CHECK(page.find("Save the progress there") == page.rfind("Save the progress there"));
  CHECK(std::regex_search(page,
                          std::regex("Shared options: .*--checkpoint.*\n.PP\n.* warpsieve gaps")));
}

// What bash offers for the last word of a command line.
std::string completions(const std::string& words) {
  const Folder folder;
  const std::string script =
      folder.write("script", "source <(warpsieve --fill-template " WARPSIEVE_ROOT
                             "/packaging/completion.bash)\n"
                             "COMP_WORDS=(warpsieve \"$@\") COMP_CWORD=$#\n"
                             "_warpsieve warpsieve \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                             "echo -n \"${COMPREPLY[*]}\"\n");
  return run(fmt::format("LC_ALL=C bash {} {}", script, words)).out;
}

TEST_CASE("the completion offers the commands, and the options of each") {
  for (const auto& [words, offered] : Cases{{"is", "isprime"},
                                            {"help go", "goldbach"},
                                            {"gaps --hi", "--histogram"},
                                            {"count --hi", ""},
                                            {"--nth", "--nth-prime --nthprime"},
                                            {"1e9 --ver", "--version"},
                                            {"count --device ''", "all"},
                                            {"count --table ''", ""}}) {
    CAPTURE(words);
    CHECK(completions(words) == offered);
  }
}

TEST_CASE("the completion offers just the values that an option takes") {
  for (const std::string words :
       {"count 9 --engine", "count 9 --kernel", "count 9 --method", "sum 9 --of", "list 9 --format",
        "export 9 -o - --layout", "verify --list /dev/null --entries"}) {
    CAPTURE(words);
    const std::string taken =
        run(fmt::format("warpsieve {} x 2>&1 | sed -n 's/.*choose from //p' | "
                        "tr -s ', ' '\\n' | LC_ALL=C sort | xargs",
                        words))
            .out;
    CHECK(contains(taken, " "));
    CHECK(completions(words + " ''") + "\n" == taken);
  }
}

}  // namespace
}  // namespace warpsieve::test
