// Sums the primes up to 1e10 one at a time: lazy_sum warpsieve THREADS, or lazy_sum primesieve.
#include <cstdlib>
#include <iostream>
#include <primesieve.hpp>
#include <string_view>
#include <warpsieve/warpsieve.hpp>

int main(int argc, char** argv) try {
  constexpr std::uint64_t kStop = 10'000'000'000;
  std::uint64_t sum = 0;
  if (argc == 3 && std::string_view(argv[1]) == "warpsieve") {
    const auto threads = static_cast<unsigned>(std::atoi(argv[2]));
    for (const auto prime : warpsieve::primes(0, kStop, {.threads = threads})) sum += prime;
  } else {
    primesieve::iterator primes(0, kStop);
    for (auto prime = primes.next_prime(); prime <= kStop; prime = primes.next_prime())
      sum += prime;
  }
  std::cout << sum << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
