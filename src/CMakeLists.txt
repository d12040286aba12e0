if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(vector_paths sieve/cpu/paths_x86.cpp)
else()
  set(vector_paths sieve/cpu/paths_generic.cpp)
endif()

add_library(warpsieve_stages STATIC ../kernels/stages/host_stages.cpp ../kernels/stages/shapes.cpp)
target_link_libraries(warpsieve_stages PUBLIC warpsieve_settings)

# Everything that runs on the host alone.
add_library(warpsieve_host STATIC
  schedule/checkpoints/checkpoint.cpp
  schedule/checkpoints/sidecar.cpp
  schedule/checkpoints/partial_output.cpp
  schedule/checkpoints/journal.cpp
  schedule/checkpoints/record.cpp
  sieve/chunks.cpp
  schedule/scheduler.cpp
  schedule/failure.cpp
  schedule/follower.cpp
  schedule/work_queue.cpp
  schedule/coordinator.cpp
  sieve/word_reader.cpp
  schedule/worker.cpp
  sieve/cpu/cpu_engine.cpp
  sieve/cpu/interleave.cpp
  sieve/cpu/large_primes.cpp
  ${vector_paths}
  sieve/cpu/planner.cpp
  sieve/cpu/portable_path.cpp
  sieve/cpu/presieve.cpp
  sieve/cpu/segment.cpp
  sieve/cpu/tuning.cpp
  sieve/cpu/wheel_primes.cpp
  sieve/engine.cpp
  algorithms/factors/host_sieve.cpp
  algorithms/factors/rho.cpp
  platform/files/background_writer.cpp
  platform/files/checksum.cpp
  platform/files/descriptor.cpp
  platform/files/locked_file.cpp
  platform/files/output_file.cpp
  platform/files/placement.cpp
  sieve/host_folds.cpp
  cli/lists/binary_list.cpp
  cli/lists/cells.cpp
  cli/lists/read_list.cpp
  cli/lists/shape.cpp
  cli/lists/text_lines.cpp
  math/estimates.cpp
  math/seed_primes.cpp
  cli/numbers/expression.cpp
  cli/numbers/literal.cpp
  cli/plots/chart.cpp
  cli/plots/plots.cpp
  algorithms/factors/factors.cpp
  algorithms/gaps/gaps.cpp
  algorithms/counting/nth.cpp
  algorithms/export/prime_list.cpp
  algorithms/counting/running_counts.cpp
  algorithms/patterns/tuplets.cpp
  platform/cgroups.cpp
  platform/memory.cpp
  platform/pages.cpp
  platform/processor.cpp
  algorithms/export/export_table.cpp
  sieve/table/format.cpp
  algorithms/export/indexer.cpp
  sieve/table/layout.cpp
  sieve/table/table_engine.cpp
  sieve/table/table_file.cpp
  algorithms/export/number_lines.cpp
  platform/ordered_output.cpp)
target_link_libraries(warpsieve_host
  PUBLIC warpsieve_stages PRIVATE GMP::GMP OpenMP::OpenMP_CXX xxHash::xxhash)

# Plain C++, which is linked with the real kernels or with the tests' host build of them.
add_library(warpsieve_gpu_engine OBJECT EXCLUDE_FROM_ALL
  sieve/gpu/chunk_bits.cpp
  sieve/gpu/downloader.cpp
  sieve/gpu/factoring.cpp
  sieve/gpu/gpu_access.cpp
  sieve/gpu/gpu_engine.cpp
  sieve/gpu/stream_slot.cpp
  sieve/gpu/list_work.cpp
  sieve/gpu/planner.cpp
  sieve/gpu/prime_store.cpp)
target_link_libraries(warpsieve_gpu_engine PUBLIC warpsieve_host)

add_library(warpsieve_no_gpu OBJECT EXCLUDE_FROM_ALL api/no_gpu.cpp api/no_gpu_stages.cpp)
target_link_libraries(warpsieve_no_gpu PUBLIC warpsieve_host)

# The choice among all engines, the reference included.
add_library(warpsieve_crews STATIC api/rechecked_engine.cpp api/select.cpp)
target_link_libraries(warpsieve_crews PUBLIC warpsieve_verify)

if(WARPSIEVE_HAS_CUDA)
  set(WARPSIEVE_GPU_LIBRARIES warpsieve_gpu_engine warpsieve_kernels PARENT_SCOPE)
else()
  set(WARPSIEVE_GPU_LIBRARIES warpsieve_no_gpu PARENT_SCOPE)
endif()
