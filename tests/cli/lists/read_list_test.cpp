#include "cli/lists/read_list.hpp"

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/folder.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

using namespace std::string_literals;

struct Reading {
  std::string numbers;  // or the error
  std::string notes;
};

using Pairs = std::vector<std::pair<std::string, std::string>>;

Reading read(const std::string& bytes, const std::optional<std::string>& column = std::nullopt,
             u64 skip = 0) {
  const Folder folder;
  Reading reading;
  std::vector<u128> numbers;
  try {
    lists::read_list({folder.write("list", bytes), column,
                      [&](std::string_view note) { reading.notes += note; }, skip},
                     [&](std::span<const u128> more) {
                       numbers.insert(numbers.end(), more.begin(), more.end());
                     });
    reading.numbers = fmt::format("{}", fmt::join(numbers, " "));
  } catch (const RequestError& error) {
    reading.numbers = error.what();
  }
  return reading;
}

std::string in_utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text)
    bytes += big_endian ? std::string{char(unit >> 8), char(unit)}
                        : std::string{char(unit), char(unit >> 8)};
  return bytes;
}

std::string as_bytes(const std::vector<u64>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(u64)};
}

TEST_CASE("a list reads the same however it was saved") {
  for (const std::string& text :
       {"5\n7\n1009\n"s,
        "5\r\n7\r\n1009"s,
        "5\r7\r1009\r"s,
        " 5  7\t1009 "s,
        "5,7,1009"s,
        "5; 7; 1009;"s,
        "[5, 7, 1009]"s,
        "[\n  \"5\",\n  \"7\",\n  \"1009\"\n]\n"s,
        "{5,7,1009}"s,
        "('5', '7', '1009')"s,
        "\"5,7,1009\""s,
        "5 7\n1009\n"s,
        "\xef\xbb\xbf"s + "5\n7\n1009\n",
        "# note\n\n5 # five\n,,\n7\n\n1009\n#end"s,
        "My 3 primes\n\nprime\n5\n7\n1009\n"s,
        "n,p\n1,5\n2,7\n3,1009\n"s,
        "# A000040\n3 5\n4 7\n5 1009\n"s,
        ",prime\n0,5\n1,7\n2,1009\n"s,
        "\"x\"\n\"1\" 5\n\"2\" 7\n\"3\" 1009\n"s,
        "name;prime\nfive a;5\n\"x;y\";7\nz;1 009\n"s,
        "5\n7\n\"1,009\"\n"s,
        "+5\n007\n1_009"s,
        "5.0\n7.00\n1'009"s,
        "5\n0x7\n1\u202f009"s,
        "5.000000000000000000e+00\n7.000000000000000000e+00\n1.009000000000000000e+03\n"s,
        "Primzahlen f\xfcr Sie\n5\n7\n1009"s,
        in_utf16(u"\ufeff素数\r\n5\r\n7\r\n1\u00a0009\r\n", false),
        in_utf16(u"\ufeff5\n7\n1009", true),
        in_utf16(u"5\t7\t1009", false),
        as_bytes({5, 7, 1009}),
        "\x93NUMPY\x01\0\x20\0{'descr': '<u8', 'shape': (3,)}\n"s + as_bytes({5, 7, 1009})}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "5 7 1009");
  }
  CHECK(read("(3, 5)\n(5, 7)\n(101, 103)\n").numbers == "3 5 5 7 101 103");
  CHECK(read("7 yes\n9 not prime\n", "1").notes.empty());
  CHECK(read("97 101").numbers == "97 101");
  CHECK(read("").numbers.empty());
  CHECK(read(as_bytes({0xfeff, 0xff01})).numbers == "65279 65281");
}

TEST_CASE("--column picks by name or by number") {
  const std::string table = "Survey of 2024\nLow Prime,High,note\n11,13,\"a, b\"\n5,7,\n";
  CHECK(contains(read(table).numbers, "line 3: this looks like a table of 3 columns"));
  CHECK(read(table, "low prime").numbers == "11 5");
  CHECK(read(table, "2").numbers == "13 7");
  CHECK(contains(read(table, "4").numbers,
                 "there is no column '4'; give 1 to 3, or one of 'Low Prime, High, note'"));
  CHECK(read("101,103\n7,5\n", "all").numbers == "101 103 7 5");
}

TEST_CASE("below a named header, every line is a row") {
  for (const char* bad : {"NaN", "n/a", "about 7", "#DIV/0!"}) {
    const std::string table = fmt::format("name,prime\na,{}\nb,5\nc,7\n", bad);
    CHECK(contains(read(table, "prime").numbers, fmt::format("line 2: '{}'", bad)));
  }
  CHECK(read("name,prime\na\tb,3\nc,5\nd,7\n", "prime").numbers == "3 5 7");
  CHECK(read("name,prime\n\"a\nb\",3\nc,5\n", "prime").numbers == "3 5");
  CHECK(contains(read("name,prime\n\"a\nb,3\nc,5\n", "prime").numbers,
                 "line 2: a quoted cell runs past"));
  CHECK(contains(read("name,prime\na,3\nb,5\nTotal,8\n").numbers,
                 "line 4: this row looks like a total"));
}

TEST_CASE("whatever is left out is noted") {
  CHECK(contains(read("# nothing\n").notes, "holds no numbers"));
  const Reading reading = read("Primes\nn p\n1 2\n2 3\n3 5\n");
  CHECK(contains(reading.notes, "line 1: 'Primes' is taken as a heading"));
  CHECK(contains(reading.notes, "reading column 2 of 2, as the first only numbers the rows"));
  CHECK(read("2\n3\n").notes.empty());
}

TEST_CASE("what is wrong, or could be read in two ways, is refused with its line") {
  std::string late;
  std::string rows;
  for (int n = 1; n <= 300; ++n) {
    late += "7\n";
    rows += fmt::format("{} 7\n", n);
  }
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"2\n1.23457E+17\n", "line 2: '1.23457E+17' may have been rounded"},
           {"1E+17", "may have been rounded"},
           {"1.000000000000000000e+18", "may have been rounded"},
           {"100000000000000003.0", "floating-point"},
           {"2\r\n\r\n-3\r\n", "line 3: '-3' is negative"},
           {"2\n2.5\n", "not a whole number"},
           {"12abc\n7\n", "line 1: '12abc'"},
           {"2\n3\nEnd.\n5\n", "line 3: 'End.' is not a number"},
           {"2, 3, x5, 7\n11\n", "line 1"},
           {"2\n#N/A\n", "'#N/A' is not a number"},
           {"340282366920938463463374607431768211456", "above the limit"},
           {"2\n1.009\n", "thousands or a fraction"},
           {"2024-01-02\n", "not a whole number"},
           {"104,729\n", "one number or several"},
           {"1 000 003", "one number or several"},
           {"1,009\n2,003\n3,001\n", "one number or several"},
           {"997\n1 009\n", "line 2: '1 009' may be"},
           {late + "1,009\n", "line 301: '1,009' may be"},
           {"2,0\n3,0\n5,0\n", "looks like a table"},
           {"a;b\n1;1,009\n2;7\n3;5", "line 2"},
           {rows + "302 7\n", "line 301: the first column stops numbering"},
           {"n,p\n1,2\n2,\n3,5\n", "line 3"},
           {rows + "301 7 9\n", "has 3 columns"},
           {"1 a\n2 b 3", "line 2: this row has 3 columns, not 2"},
           {"[1] 2 3 5\n", "as R prints it"},
           {"no numbers here\n", "no list of numbers follows"},
           {in_utf16(u"\ufeff5\n7", false) + "1", "middle of a UTF-16"},
           {"\x1f\x8b\x08\0\0\0\0\0\0\3abcdef"s, "is not text"},
           {as_bytes({5, 7}) + "x", "is not text"},
           {"\x93NUMPY\x01\0\x20\0{'descr': '<f8', 'shape': (1,)}\n"s + as_bytes({5}),
            "save it as uint64"},
           {"\x93NUMPY\x01\0\x20\0{'descr': '<u8', 'shape': (2,)}\n"s + as_bytes({5}),
            "its header says 2"}}) {
    CAPTURE(text.substr(0, 60));
    CHECK(contains(read(text).numbers, cause));
  }
}

TEST_CASE("a list is read as languages and their libraries print it") {
  for (const char* text :
       {"p = [4,\n 5,\n 7]\n",
        "primes: list[int] = [\n    4, 5,  # two\n    7,\n]\n",
        "array([4, 5,\n       7], dtype=uint64)\n",
        "[np.int64(4), np.int64(5), np.int64(7)]\n",
        "[4. 5. 7.]\n",
        ",0\n0,4\n1,5\n2,7\n",
        ",p\n2,4\n9,5\n3,7\n",
        "0    4\n1    5\n2    7\nName: p, dtype: int64\n",
        "   p\n0  4\n1  5\n2  7\n",
        "p <-\nc(4L, 5L, \n7L)\n",
        "\"\",\"V1\"\n\"1\",4\n\"2\",5\n\"3\",7\n",
        "%12 = [4, 5, 7]~\n",
        "Vecsmall([4, 5, 7])\n",
        "Out[1]= {4, 5, \\\n7}\n",
        "#include <stdint.h>\n// 3 of 9\nconst uint64_t p[3] = {\n  4ULL, 5u, /* 6 */ 0x7\n};\n",
        "std::array<int, 3> p =\n{4, 5, 7};\n",
        "| n | prime |\n|---|--:|\n| 1 | 4 |\n| 2 | 5 |\n| 3 | 7 |\n",
        "label,p\n\"two\nlines, \"\"9\"\"\",4\n5\" disk,5\nc,7\n",
        "label,p\n<i>a</i>&nbsp;,4\nb,5\nc,7\n",
        "New York City,4\nParis,5\nRome,7\n",
        "4\tno\n5\tyes\n7\tyes\n"}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "4 5 7");
  }
  CHECK(read("[101,103]").numbers == "101 103");
  CHECK(read("[9, 2,\n 7, 4]").numbers == "9 2 7 4");
  CHECK(read("(5, 7, 11)\n(7, 11, 13)\n").numbers == "5 7 11 7 11 13");
}

TEST_CASE("titles, a closing line and the columns of an ascending table are noted") {
  for (const auto& [text, note] :
       Pairs{{"  The First 1,000 Primes\n  (the 1,000th is 7919)\n\n  2  3  5\n  7 11 13\nend.\n",
              "line 2: '  (the 1,000th is 7919)' is taken as a heading"},
             {"Some small primes\n2 3 5\n7 11 13\n",
              "line 1: 'Some small primes' is taken as a heading"},
             {"Table 1\n\n2 3 5 7 11 13\n", "line 1: 'Table 1' is taken as a heading"},
             {"2 3 5 7\n11 13\nend.\n\n", "line 3: 'end.' is taken as a closing line"},
             {"2,3\n5,7\n11,13\n", "reading all 2 columns"}}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "2 3 5 7 11 13");
    CHECK(contains(read(text).notes, note));
  }
}

TEST_CASE("a line that could hold an entry is refused, with no advice to skip it") {
  for (const auto& [text, skip] : std::vector<std::pair<std::string, u64>>{
           {"x9\nx15\n2\n3\n5\n", 2},
           {"# damaged\r\n?9\r\n2\r\n3\r\n5\r\n", 2},
           {"NaN\n2\n3\n5\n", 1},
           {"about 7\n2\n3\n5\n", 1},
           {"The first few primes are 4, 9\n2\n3\n5\n", 1},
           {"Numbers to test: 4\n2\n3\n5\n", 1},
           {"the list = f([4,\n2, 3, 5])\n", 1},
           {"range = [0, 6]\n2\n3\n5\n", 1},
           {"3\n1 2\n2 3\n3 5\n", 1},
           {"label,value\nfirst,n/a\na,2\nb,3\nc,5\n", 2},
           {"label,value\nfirst,unknown\na,2\nb,3\nc,5\n", 2}}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, ", line "));
    CHECK_FALSE(contains(read(text).numbers, "--skip"));
    CHECK(read(text, std::nullopt, skip).numbers == "2 3 5");
  }
  CHECK(read("V2\n2\n3\n", "V2").numbers == "2 3");
  CHECK(read("2\n1 2\n2 3\n", "all").numbers == "2 1 2 2 3");
  for (const auto& [text, cause] :
       Pairs{{"2\n3\nNaN\n", "line 3: 'NaN' is not a number"},
             {"2\n3\nx9\n", "line 3: 'x9' is not a number"},
             {"name,p\na,2\nb\n", "line 3: a cell of this row is missing"},
             {"2, 3, 5\n997, 1,009\n", "line 2: '1,009' may be"},
             {"[1,009]", "'1,009' may be"},
             {" [1]  2  3  5\n [4]  7 11 13\n", "as R prints it"},
             {"[2, 3,\n 5, 1", "before its brackets close"},
             {"a,p\n\"x,2\ny,3\n\"z\",5\n", "line 2: a quoted cell runs past"},
             {"2\n5-3\n", "line 2: '5-3' is not a whole number"}}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, cause));
  }
}

TEST_CASE("--skip counts the lines of the file, and messages keep their numbers") {
  CHECK(read("\"9\r\n\r\n9\r2\n3\n", std::nullopt, 3).numbers == "2 3");
  CHECK(read("9\n{\"p\": [2, 3]}", std::nullopt, 1).numbers == "2 3");
  CHECK(contains(read("9\n2\n-3\n", std::nullopt, 1).numbers, "line 3: '-3'"));
  CHECK(contains(read("2\n", std::nullopt, 5).notes, "holds no numbers"));
  CHECK(contains(read(as_bytes({5, 7}), std::nullopt, 1).numbers, "no columns or lines"));
}

TEST_CASE("JSON gives the values of its arrays") {
  for (const std::string& text :
       {R"({"stop": "9", "primes": ["5", 7, 1009.0], "count": 3})"s,
        R"({"a": {"b": [[5, 7], [1009]]}})"s,
        R"([{"name": "a", "p": 5}, {"p": 7, "ok": true}, {"p": "1,009"}])"s,
        R"({"p": {"0": 5, "1": 7, "2": 1009}})"s, "{\"p\": [5]}\n{\"p\": [7, 1009]}\n"s,
        in_utf16(u"\ufeff{\r\n \"素数\": [5, 7, 1009]\r\n}", false)}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "5 7 1009");
  }
  const std::string rows = R"({"stop": 9, "rows": [{"n": 1, "p": 5}, {"n": 2, "p": 7}]})";
  CHECK(read(rows, "P").numbers == "5 7");
  CHECK(read(rows, "2").numbers == "5 7");
  CHECK(read(rows, "all").numbers == "1 5 2 7");
  CHECK(read(rows, "stop").numbers == "9");
  CHECK(contains(read(rows, "q").numbers, "name a key with --column"));
  CHECK(contains(read(R"({"stop": 1, "primes": []})").notes, "holds no numbers"));
  CHECK(read(R"({"p": [18446744073709551615]})").numbers == "18446744073709551615");
  for (const auto& [text, cause] :
       Pairs{{rows, "has 'n' and 'p'\nPick one with --column"},
             {"{\"p\": [5,\n7", "line 2: this JSON is broken or incomplete"},
             {R"({"p": [5]} 7)", "broken or incomplete"},
             {"{\"p\": [5,\nnull]}", "line 2: 'null' is not a number"},
             {R"([{"p": null}, {"p": 5}])", "non-number in 'p'"},
             {R"({"p": [-5]})", "negative"},
             {R"({"p": [1e18]})", "may have been rounded"},
             {R"({"p": [340282366920938463463374607431768211456]})", "above the limit"},
             {R"({"p": 5})", "name a key with --column"},
             {"{\"p\": " + std::string(99, '['), "nested too deeply"}}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, cause));
  }
}

TEST_CASE("the index that pandas or R prints is left out, whatever it holds") {
  for (const char* text :
       {"10    11\n12    13\n16    17\ndtype: int64\n",
        "k\n2    11\n0    13\n1    17\nName: p, dtype: int64[pyarrow]\n",
        "0  0    11\n   1    13\n1  5    17\ndtype: int64\n",
        "New York    11\n5           13\nRome        17\ndtype: Int64\n",
        "2024-01-01    11.0\n2024-01-02    13.0\n2024-01-03    17.0\nFreq: D, dtype: float64\n",
        "0    11\n1    13\n4    17\ndtype: category\nCategories (3, int64): [11, 13, 17]\n",
        "     p\n10  11\n12  13\n16  17\n", "    0\n0  11\n1  13\n3  17\n",
        "    my prime\n10        11\n12        13\n16        17\n",
        "     p\nk     \n10  11\n12  13\n16  17\n", "      p\na 0  11\n  1  13\nb 0  17\n",
        "   V1\n10 11\n12 13\n16 17\n", ",,0\n0,0,11\n0,1,13\n1,0,17\n",
        "|   0 |\n|----:|\n|  11 |\n|  13 |\n|  17 |\n", "\"p\"\n\"10\" 11\n\"12\" 13\n\"16\" 17\n",
        "\"name\",\"p\"\n\"1\",\"a\",11\n\"2\",\"b\",13\n\"7\",\"c\",17\n"}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "11 13 17");
  }
  for (const char* text :
       {"0    1009\ndtype: int64\n", "      p\n7  1009\n", "\"x\"\n\"1\" 1009\n"}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "1009");
  }
  CHECK(read("    q   p\nk        \n7  50  11\n2  53  13\n", "p").numbers == "11 13");
  CHECK(read("\"q\" \"p\"\n\"7\" 50 11\n\"2\" 53 13\n", "p").numbers == "11 13");
  CHECK(read("10    11\n12    13\ndtype: int64\n", "1").numbers == "10 12");
}

TEST_CASE("what may be an index or a header is refused, and an option settles it") {
  for (const char* text : {"10    11\n12    13", "\"10\" 11\n\"12\" 13\n", "p\n10 11\n12 13\n"}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, "Pick one with --column"));
    CHECK(read(text, "2").numbers == "11 13");
    CHECK(read(text, "all").numbers == "10 11 12 13");
  }
  CHECK(contains(read("0,1009\n").numbers, "Pick one with --column"));
  CHECK(contains(read(",prime\n1009,True\n1011,False\n").numbers, "Pick one with --column"));
  for (const char* text : {"0,1,2\n1009,1013,1019\n", "Survey\n0\t1\t2\n1009\t1013\t1019\n",
                           "   0    1    2\n1009 1013 1019"}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, "may be entries, a header"));
    CHECK(contains(read(text, "2").numbers, "may be entries, a header"));
    CHECK(read(text, "all").numbers == "0 1 2 1009 1013 1019");
  }
  CHECK(read("0 1 2\n3 4 5\n").numbers == "0 1 2 3 4 5");
  CHECK(read("0 1\n1 1\n2 2\n").numbers == "1 1 2");
  CHECK(read("| p |\n|---|\n| 0 |\n| 7 |\n").numbers == "0 7");
  CHECK(read("0\n1009\n").numbers == "0 1009");
  CHECK(contains(read("0\n1009\n").notes, "line 1: 0 is taken as a value"));
  CHECK(read("0\n1\n2\n").notes.empty());
}

TEST_CASE("a missing value or an unprinted row is refused as such, wherever it stands") {
  for (const auto& [text, cause] :
       Pairs{{"name,n\na,NaN\nb,1013\nc,1019\n", "line 2: 'NaN' is not a number"},
             {"a,NaN\nb,1013\n", "line 1: 'NaN' is not a number"},
             {"New York NaN\nRome 1013\nOslo 1019\n", "line 1: "},
             {"   p\n<NA>\n1013\n", "line 2: '<NA>' is not a number"},
             {"0   NaN\n1   NaN\ndtype: float64\n", "line 1: 'NaN' is not a number"},
             {",p\n0,\n1,1013.0\n2,1019.0\n", "line 2: a cell of this row is missing"},
             {"0,\n1,1013\n2,1019\n3,1021\n", "line 1: a cell of this row is missing"},
             {",p\n0,\n3,\n", "line 2: a cell of this row is missing"},
             {"p\n\"\"\n1013.0\n", "line 2: a cell of this row is missing"},
             {"3,1009.0\n0,\n4,1019.0\n", "a table of 2 columns"},
             {"0     2\n     ...\n99    7\nLength: 100, dtype: int64\n", "line 2: some entries"},
             {"      p\n  <dbl>\n1     2\n# ℹ 50 more rows\n", "line 4: some entries"},
             {R"({"p":{"3":null,"1":5}})", "non-number in 'p'"},
             {R"([{"p":"n/a","q":null},{"p":5,"q":null}])", "non-number in 'p'"},
             {R"({"p":[5,NaN]})", "'NaN' is not a number"}}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, cause));
  }
}

TEST_CASE("the first column can be read from rows of any length") {
  for (const char* text : {"341 11 31\n561 3 11 17\n7\n", "n,factors\n341,11,31\n561,3,11,17\n7\n",
                           "341: 11 31\n561: 3 11 17\n7: 7\n"}) {
    CAPTURE(text);
    CHECK(read(text, "1").numbers == "341 561 7");
  }
  CHECK(contains(read("997,a\n1,009,b\n", "1").numbers, "line 2: this row has 3 columns"));
  CHECK(contains(read("a  b\n1  2\n   3\n", "1").numbers, "line 3: a cell of this row is missing"));
}

TEST_CASE("each form of pandas' JSON gives the values, and not the index") {
  for (
      const char* text :
      {R"({"0":2,"1":3,"7":9})", R"({"p":{"7":2,"0":3,"-1":9}})",
       R"({"0":{"p":2},"1":{"p":3},"7":{"p":9}})", R"({"name":"p","index":[0,1,7],"data":[2,3,9]})",
       R"({"columns":[0,"w"],"index":[0,1,7],"data":[[2,"a"],[3,"b"],[9,"c"]]})",
       R"({"schema":{"fields":[{"name":0}]},"data":[{"index":0,"p":2},{"index":1,"p":3},{"index":7,"p":9}]})"}) {
    CAPTURE(text);
    CHECK(read(text).numbers == "2 3 9");
  }
  const std::string split = R"({"columns":["q","p"],"index":[4,6],"data":[[50,2],[53,3]]})";
  CHECK(contains(read(split).numbers, "has 'q' and 'p'"));
  CHECK(read(split, "index").numbers == "4 6");
  for (const auto& [text, column] : Pairs{{split, "p"},
                                          {split, "2"},
                                          {"[[50,2],[53,3]]", "2"},
                                          {"[('a', 2), ('b', 3)]", "2"},
                                          {R"({"q":{"a":50,"b":53},"p":{"a":2,"b":3}})", "p"},
                                          {R"({"p":{"0":2,"total":3}})", "p"},
                                          {"{\"p\":2}\n{\"p\":3}\n", "p"},
                                          {R"({"a":2,"b":3})", "all"},
                                          {R"({"0":{"0":2,"1":3}})", "all"}}) {
    CAPTURE(text);
    CHECK(read(text, column).numbers == "2 3");
  }
  CHECK(contains(read(R"({"p":{"0":2,"total":3}})").numbers, "has 'p' and 'total'"));
  CHECK(contains(read(R"({"q":{"0":50},"p":{"0":2}})", "1").numbers, "has 'q' and 'p'"));
  CHECK(contains(read(R"({"0":{"0":2,"1":3}})", "1").numbers, "--column all"));
  CHECK(contains(read(R"({"p":[2],"q":[]})", "r").numbers, "has no such list"));
}

TEST_CASE("JSON is read whatever its other keys hold, but not past a huge token") {
  for (const std::string& text :
       {R"({"the \"best\" ones": [2, 3], "scale": 1e999})"s,
        R"({"a\\": NaN, "b": -Infinity, "p": [2, 3]})"s,
        "{\"" + std::string(5000, 'k') + "\": [2, 3]}",
        "{\"n\": " + std::string(5000, '9') + ", \"p\": [2, 3]}",
        R"({"note": ")" + std::string(2 * kMiB, 'x') + R"(", "p": [2, 3]})"}) {
    CAPTURE(text.substr(0, 60));
    CHECK(read(text).numbers == "2 3");
  }
  CHECK(read(R"({"a": [1], "caf\u00e9": [2, 3]})", "café").numbers == "2 3");
  CHECK(read(R"({"2", "3"})").numbers == "2 3");
  CHECK(contains(read("{\"p\": [" + std::string(2 * kMiB, '9')).numbers, "too long"));
  CHECK(contains(read("{\"p\": [\"" + std::string(17 * kMiB, '9')).numbers, "too long"));
  for (const char* text : {R"({"p": [2 3]})", R"({"p": [2,]})", R"({"p": [2}})", R"({"p": ["2)",
                           R"({"p": [2], "q"})"}) {
    CAPTURE(text);
    CHECK(contains(read(text).numbers, "broken or incomplete"));
  }
}

TEST_CASE("an npy header may have any quotes, order and spacing") {
  for (const std::string& header :
       {R"({"descr": "<u8", "fortran_order": False, "shape": (2,)})"s,
        "{ 'shape' : ( 2 , ) ,\n\t'fortran_order':False,'descr' : \"<i8\" }"s,
        "{'descr': '<u8'," + std::string(600, ' ') + "'shape': (1, 2)}"}) {
    CAPTURE(header);
    const std::string size = as_bytes({header.size()}).substr(0, 2);
    CHECK(read("\x93NUMPY\x01\0"s.append(size).append(header) + as_bytes({5, 7})).numbers == "5 7");
  }
}

TEST_CASE("an npy array in Fortran order is read in its logical order") {
  const auto npy = [](const std::string& shape, const std::vector<u64>& numbers) {
    const std::string header = "{'descr': '<u8', 'fortran_order': True, 'shape': " + shape + "}\n";
    return "\x93NUMPY\x01\0"s + char(header.size()) + '\0' + header + as_bytes(numbers);
  };
  CHECK(read(npy("(2, 3)", {1, 4, 2, 5, 3, 6})).numbers == "1 2 3 4 5 6");
  CHECK(read(npy("(2, 2, 2)", {1, 5, 3, 7, 2, 6, 4, 8})).numbers == "1 2 3 4 5 6 7 8");
  CHECK(contains(read(npy("(3, 6148914691236517206)", {1, 2})).numbers, "its header says"));
}

TEST_CASE("lists longer than the buffer lose nothing, on many lines or on one") {
  std::vector<u64> numbers(400'000);
  for (u64 i = 0; i < numbers.size(); ++i) numbers[i] = 1000 + 7 * i;
  const std::string expected = fmt::format("{}", fmt::join(numbers, " "));
  for (const char* separator : {"\r\n", ", ", ",", " "}) {
    CHECK((read(fmt::format("{}", fmt::join(numbers, separator))).numbers == expected));
  }
  const std::string quoted = fmt::format("\"{}\"", fmt::join(numbers, "\",\""));
  CHECK((read("[" + quoted + "]").numbers == expected));
  CHECK((read("{\"p\": [" + quoted + "]}").numbers == expected));
  CHECK((read(in_utf16({expected.begin(), expected.end()}, true)).numbers == expected));
  CHECK((read(as_bytes(numbers)).numbers == expected));
}

}  // namespace
}  // namespace warpsieve::test
