#include <iostream>
#include <warpsieve/stages.hpp>
#include <warpsieve/warpsieve.hpp>

int main() {
  for (const auto prime : warpsieve::primes(90, 101)) std::cout << prime << ' ';
  try {
    std::cout << warpsieve::count(0, 1'000'000) << ' ';
    warpsieve::sort_columns(warpsieve::DeviceSpan<std::uint32_t>{}, 1, 1, nullptr);
  } catch (const warpsieve::Error&) {
    std::cout << "refused\n";
  }
}
