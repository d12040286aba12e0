# Built only on request: cmake --build build --target benchmarks
add_custom_target(benchmarks)
if(NOT WARPSIEVE_HAS_CUDA)
  return()
endif()

add_executable(gpu_bench
  gpu/baselines.cu
  gpu/divergence.cu
  gpu/main.cpp
  gpu/marking.cu
  gpu/scatter.cu
  gpu/search.cu
  gpu/sieve.cpp
  gpu/sort.cu)
target_link_libraries(gpu_bench PRIVATE warpsieve_gpu_engine warpsieve_kernels warpsieve_verify)
add_dependencies(benchmarks gpu_bench warpsieve)
