if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(vector_paths engines/cpu/paths_x86.cpp)
else()
  set(vector_paths engines/cpu/paths_generic.cpp)
endif()

add_library(warpsieve_stages STATIC stages/host_stages.cpp stages/shapes.cpp)
target_link_libraries(warpsieve_stages PUBLIC warpsieve_settings)

# Everything that runs on the host alone.
add_library(warpsieve_host STATIC
  checkpoints/checkpoint.cpp
  checkpoints/companion.cpp
  checkpoints/draft.cpp
  checkpoints/journal.cpp
  checkpoints/record.cpp
  driver/chunks.cpp
  driver/driver.cpp
  driver/failure.cpp
  driver/follower.cpp
  driver/ledger.cpp
  driver/team.cpp
  driver/word_reader.cpp
  driver/worker.cpp
  engines/cpu/cpu_engine.cpp
  engines/cpu/interleave.cpp
  engines/cpu/large_primes.cpp
  ${vector_paths}
  engines/cpu/planner.cpp
  engines/cpu/portable_path.cpp
  engines/cpu/presieve.cpp
  engines/cpu/segment.cpp
  engines/cpu/tuning.cpp
  engines/cpu/wheel_primes.cpp
  engines/engine.cpp
  factors/host_sieve.cpp
  factors/rho.cpp
  files/background_writer.cpp
  files/checksum.cpp
  files/descriptor.cpp
  files/locked_file.cpp
  files/output_file.cpp
  files/placement.cpp
  folds/on_host.cpp
  lists/binary_list.cpp
  lists/cells.cpp
  lists/read_list.cpp
  lists/shape.cpp
  lists/text_lines.cpp
  math/estimates.cpp
  math/seed_primes.cpp
  numbers/expression.cpp
  numbers/literal.cpp
  plots/chart.cpp
  plots/plots.cpp
  questions/factors.cpp
  questions/gaps.cpp
  questions/nth.cpp
  questions/prime_list.cpp
  questions/totals.cpp
  questions/tuplets.cpp
  system/cgroups.cpp
  system/memory.cpp
  system/pages.cpp
  system/processor.cpp
  tables/export.cpp
  tables/format.cpp
  tables/indexer.cpp
  tables/layout.cpp
  tables/table_engine.cpp
  tables/table_file.cpp
  text/number_lines.cpp
  text/ordered_text.cpp)
target_link_libraries(warpsieve_host
  PUBLIC warpsieve_stages PRIVATE GMP::GMP OpenMP::OpenMP_CXX xxHash::xxhash)

# Plain C++, which is linked with the real kernels or with the tests' host build of them.
add_library(warpsieve_gpu_engine OBJECT EXCLUDE_FROM_ALL
  engines/gpu/bit_reader.cpp
  engines/gpu/courier.cpp
  engines/gpu/factoring.cpp
  engines/gpu/gpu_access.cpp
  engines/gpu/gpu_engine.cpp
  engines/gpu/lane.cpp
  engines/gpu/list_work.cpp
  engines/gpu/planner.cpp
  engines/gpu/prime_store.cpp)
target_link_libraries(warpsieve_gpu_engine PUBLIC warpsieve_host)

add_library(warpsieve_no_gpu OBJECT EXCLUDE_FROM_ALL engines/no_gpu.cpp stages/no_gpu_stages.cpp)
target_link_libraries(warpsieve_no_gpu PUBLIC warpsieve_host)

# The choice among all engines, the reference included.
add_library(warpsieve_crews STATIC crews/rechecked_engine.cpp crews/select.cpp)
target_link_libraries(warpsieve_crews PUBLIC warpsieve_verify)

if(WARPSIEVE_HAS_CUDA)
  set(WARPSIEVE_GPU_LIBRARIES warpsieve_gpu_engine warpsieve_kernels PARENT_SCOPE)
else()
  set(WARPSIEVE_GPU_LIBRARIES warpsieve_no_gpu PARENT_SCOPE)
endif()
