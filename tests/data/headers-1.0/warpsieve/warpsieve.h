/* The C interface, for any language. It works as warpsieve.hpp does, which says more.
 *
 * A range includes both ends, and is empty if `start` is the larger. Each function that returns an
 * int returns a status, and writes its result only if that is WARPSIEVE_OK. Where it takes a sieve,
 * NULL stands for a new one with the default options. A sieve serves one call at a time. */
#ifndef WARPSIEVE_WARPSIEVE_H
#define WARPSIEVE_WARPSIEVE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  WARPSIEVE_OK = 0,
  WARPSIEVE_DATA_ERROR = 1,    /* a damaged table, or a failed self-check */
  WARPSIEVE_REQUEST_ERROR = 2, /* a bad argument */
  WARPSIEVE_MACHINE_ERROR = 3, /* no GPU, no memory, a failed read or write */
  WARPSIEVE_CANCELLED = 4      /* by a callback */
};

enum { WARPSIEVE_AUTO = 0, WARPSIEVE_GPU = 1, WARPSIEVE_CPU = 2 };

typedef struct warpsieve_sieve warpsieve_sieve;

/* Takes primes in order, which last only for the call. Any result but 0 cancels. */
typedef int (*warpsieve_visitor)(const uint64_t* primes, size_t count, void* context);

/* The cause of this thread's last failure. It lasts until the next one. */
const char* warpsieve_last_error(void);

/* `threads` is 0 for all. */
int warpsieve_open(int processor, unsigned threads, warpsieve_sieve** sieve);
int warpsieve_open_table(const char* path, warpsieve_sieve** sieve);
void warpsieve_close(warpsieve_sieve* sieve);

int warpsieve_count(warpsieve_sieve* sieve, uint64_t start, uint64_t stop, uint64_t* count);
int warpsieve_count_tuplets(warpsieve_sieve* sieve, uint64_t start, uint64_t stop, unsigned k,
                            uint64_t* count);
int warpsieve_nth(warpsieve_sieve* sieve, uint64_t n, uint64_t after, uint64_t* prime);

/* The sum is high * 2^64 + low. */
int warpsieve_sum(warpsieve_sieve* sieve, uint64_t start, uint64_t stop, uint64_t* high,
                  uint64_t* low);
int warpsieve_for_each(warpsieve_sieve* sieve, uint64_t start, uint64_t stop,
                       warpsieve_visitor visit, void* context);

/* It does not replace a file that exists. */
int warpsieve_export_table(warpsieve_sieve* sieve, uint64_t start, uint64_t stop, const char* path);

#ifdef __cplusplus
}
#endif

#endif
