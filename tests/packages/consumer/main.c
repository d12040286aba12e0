#include <inttypes.h>
#include <stdio.h>
#include <warpsieve/warpsieve.h>

int main(void) {
  uint64_t prime = 0;
  const int status = warpsieve_nth(NULL, 1000, 0, &prime);
  printf("%" PRIu64 "\n", prime);
  return status;
}
