#include <inttypes.h>
#include <stdio.h>
#include <warpsieve/warpsieve.h>

int main(void) {
  warpsieve_uint128 prime = {0, 0};
  const int status = warpsieve_nth(NULL, 1000, warpsieve_number(0), NULL, &prime);
  printf("%" PRIu64 "\n", prime.low);
  return status;
}
