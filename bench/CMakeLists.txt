# Built only on request: cmake --build build --target benchmarks
add_custom_target(benchmarks)
add_dependencies(benchmarks warpsieve)

find_package(primesieve QUIET)
if(primesieve_FOUND)
  add_executable(lazy_sum lazy_sum.cpp)
  target_link_libraries(lazy_sum PRIVATE warpsieve::warpsieve primesieve::primesieve)
  add_executable(prime_array prime_array.cpp)
  target_link_libraries(prime_array PRIVATE primesieve::primesieve)
  add_executable(small_calls small_calls.cpp)
  target_link_libraries(small_calls PRIVATE warpsieve::warpsieve primesieve::primesieve fmt::fmt)
  add_dependencies(benchmarks lazy_sum prime_array small_calls)
endif()

add_executable(next_primes next_primes.cpp)
target_link_libraries(next_primes PRIVATE GMP::GMP)
add_executable(plain_totients plain_totients.cpp)
add_dependencies(benchmarks next_primes plain_totients)

if(NOT WARPSIEVE_HAS_CUDA)
  return()
endif()

add_executable(gpu_bench
  gpu/baselines.cu
  gpu/divergence.cu
  gpu/forecasts.cpp
  gpu/main.cpp
  gpu/marking.cu
  gpu/random_jobs.cpp
  gpu/scatter.cu
  gpu/search.cu
  gpu/sieve.cpp
  gpu/soak.cpp
  gpu/sort.cu)
target_link_libraries(gpu_bench PRIVATE warpsieve_gpu_engine warpsieve_kernels warpsieve_solver)
add_dependencies(benchmarks gpu_bench)

# The program, with some calls to CUDA diverted. It narrows a GPU as only CUDA 12.5 and later can.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.5)
  add_executable(on_other_card gpu/other_card.cpp ../src/cli/main.cpp)
  target_link_libraries(on_other_card PRIVATE warpsieve_cli warpsieve_gpu_engine warpsieve_kernels)
  foreach(call DeviceGetAttribute MemGetInfo SetDevice LaunchKernelExC)
    target_link_options(on_other_card PRIVATE LINKER:--wrap=cuda${call})
  endforeach()
  add_dependencies(benchmarks on_other_card)
endif()
