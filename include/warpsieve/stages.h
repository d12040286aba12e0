/* The three GPU stages in C. They work as those of stages.hpp do, which says more, and return the
 * statuses of warpsieve.h.
 *
 * With a `queue`, all arrays are in device memory, and the work is queued on its stream. With NULL,
 * they are in host memory, and the work is done on the host. */
#ifndef WARPSIEVE_STAGES_H
#define WARPSIEVE_STAGES_H

#include "warpsieve/warpsieve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  void* stream;  /* a cudaStream_t */
  void* scratch; /* device memory, aligned to 16 bytes */
  size_t scratch_bytes;
} warpsieve_queue;

enum { WARPSIEVE_SORTED = 0, WARPSIEVE_GROUPS_OF_32 = 1 };

int warpsieve_scatter_scratch_bytes(size_t index_count, uint64_t bit_count, size_t* bytes);

/* `words` holds `bit_count` bits. */
int warpsieve_scatter_bits(const uint32_t* indices, size_t index_count, uint32_t* words,
                           uint64_t bit_count, uint64_t* out_of_range,
                           const warpsieve_queue* queue);

/* `grouped` holds whole tiles, and `run_ends` a number for each band of each tile. */
int warpsieve_group_by_band(const uint32_t* keys, size_t key_count, uint32_t bands, uint32_t shift,
                            uint32_t tile_size, uint32_t* grouped, uint16_t* run_ends,
                            const warpsieve_queue* queue);

int warpsieve_search_scratch_bytes(size_t key_count, int order, size_t query_count, size_t* bytes);
int warpsieve_lower_bounds(const uint64_t* keys, size_t key_count, int order,
                           const uint64_t* queries, size_t query_count, uint32_t* bounds,
                           const warpsieve_queue* queue);
int warpsieve_find_members(const uint64_t* keys, size_t key_count, int order,
                           const uint64_t* queries, size_t query_count, uint8_t* found,
                           const warpsieve_queue* queue);
int warpsieve_replace_found(const uint64_t* keys, size_t key_count, int order, uint64_t* queries,
                            size_t query_count, const warpsieve_queue* queue);

int warpsieve_sort_columns(uint32_t* matrix, size_t rows, size_t columns,
                           const warpsieve_queue* queue);

#ifdef __cplusplus
}
#endif

#endif
