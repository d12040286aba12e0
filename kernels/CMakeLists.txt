# The tests compile this same list for the host.
set(sources
  bits/fold.cu
  bits/fold_planes.cu
  bits/gap_counts.cu
  bits/interleave.cu
  bits/select.cu
  bits/step_counts.cu
  gaps/empty_runs.cu
  gaps/walks.cu
  goldbach/search.cu
  gourdon/easy.cu
  gourdon/hard.cu
  gourdon/lists.cu
  gourdon/p2.cu
  gourdon/records.cu
  lists/lists.cu
  patterns/list_roots.cu
  patterns/make_roots.cu
  patterns/member_tests.cu
  patterns/pattern_sieve.cu
  races/swings.cu
  runtime/device.cpp
  runtime/memory.cpp
  runtime/stream.cpp
  scan/scan.cu
  scatter/scatter.cu
  search/search.cu
  factors/factor.cu
  sieve/count.cu
  sieve/list_hits.cu
  sieve/packed_primes.cu
  sieve/rare_members.cu
  sieve/store.cu
  sort/sort.cu
  stages/device_stages.cpp
  sums/member_sums.cu
  sums/step_sums.cu)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(WARPSIEVE_KERNEL_SOURCES ${sources} PARENT_SCOPE)

if(WARPSIEVE_HAS_CUDA)
  add_library(warpsieve_kernels STATIC ${sources})
  # The static runtime looks for the driver only when it is first called.
  target_link_libraries(warpsieve_kernels PUBLIC warpsieve_stages CUDA::cudart_static)
endif()
