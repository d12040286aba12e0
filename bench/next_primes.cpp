// Prints the primes of a range by a loop over GMP's mpz_nextprime: next_primes START [STOP].
// With no STOP, it prints only the first.
#include <gmpxx.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) return 2;
  mpz_class prime = mpz_class(argv[1]) - 1;
  const mpz_class stop(argv[argc - 1]);
  do {
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    if (argc == 2 || prime <= stop) std::cout << prime.get_str() << '\n';
  } while (prime < stop);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
