#include <algorithm>
#include <charconv>

#include "questions/factors/factors.hpp"

namespace warpsieve {

// No line grows, as "p^e" is never longer than "p p".
std::string FactorStyle::applied_to(std::string_view lines) const {
  std::string styled(lines.size(), '\0');
  char* out = styled.data();
  const char* next = lines.data();
  const auto take_digits = [&] {
    const char* const start = next;
    while (*next >= '0' && *next <= '9') ++next;
    return std::string_view(start, next - start);
  };
  for (; next != lines.data() + lines.size(); *out++ = *next++) {
    out = std::ranges::copy(take_digits(), out).out;
    *out++ = is_csv ? ',' : ':';
    ++next;
    std::string_view last;
    u32 exponent = 1;
    for (char* power = nullptr; *next == ' ';) {
      ++next;
      const std::string_view prime = take_digits();
      if (has_exponents && prime == last) {
        *power = '^';
        out = std::to_chars(power + 1, styled.data() + styled.size(), ++exponent).ptr;
        continue;
      }
      if (!is_csv || !last.empty()) *out++ = ' ';
      power = out = std::ranges::copy(last = prime, out).out;
      exponent = 1;
    }
  }
  styled.resize(out - styled.data());
  return styled;
}

}  // namespace warpsieve
