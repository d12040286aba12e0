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
  checkpoints/draft.cpp
  checkpoints/journal.cpp
  checkpoints/record.cpp
  driver/chunks.cpp
  driver/driver.cpp
  driver/ledger.cpp
  driver/messages.cpp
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

add_library(warpsieve_no_gpu OBJECT EXCLUDE_FROM_ALL engines/no_gpu.cpp)
target_link_libraries(warpsieve_no_gpu PUBLIC warpsieve_host)

# The choice among all engines, the reference included.
add_library(warpsieve_engines STATIC crews/rechecked_engine.cpp crews/select.cpp)
target_link_libraries(warpsieve_engines PUBLIC warpsieve_verify)

add_library(warpsieve_cli STATIC
  cli/arguments.cpp
  cli/command_line.cpp
  cli/json.cpp
  cli/output.cpp
  cli/progress.cpp
  cli/range_command.cpp
  cli/ranks.cpp
  cli/rows.cpp
  cli/run.cpp
  cli/run_files.cpp
  cli/signals.cpp
  cli/verify_report.cpp
  cli/commands/bare.cpp
  cli/commands/count.cpp
  cli/commands/export.cpp
  cli/commands/factors.cpp
  cli/commands/gaps.cpp
  cli/commands/info.cpp
  cli/commands/isprime.cpp
  cli/commands/list.cpp
  cli/commands/nth.cpp
  cli/commands/sum.cpp
  cli/commands/verify.cpp)
file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/warpsieve)
target_compile_definitions(warpsieve_cli PRIVATE WARPSIEVE_VERSION="${PROJECT_VERSION}"
  WARPSIEVE_MPI_MODULE="warpsieve-mpi.so" WARPSIEVE_MODULE_FOLDER="${module_folder}")
target_link_libraries(warpsieve_cli PUBLIC warpsieve_engines PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})
# More would slow the first build, and save nothing that a user could notice.
target_compile_options(warpsieve_cli PRIVATE -O1)

add_executable(warpsieve cli/main.cpp)
set_target_properties(warpsieve PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(warpsieve PRIVATE warpsieve_cli)
if(WARPSIEVE_HAS_CUDA)
  target_link_libraries(warpsieve PRIVATE warpsieve_gpu_engine warpsieve_kernels)
else()
  target_link_libraries(warpsieve PRIVATE warpsieve_no_gpu)
endif()

if(MPI_CXX_FOUND)
  add_library(warpsieve_mpi MODULE mpi/mpi_cluster.cpp)
  set_target_properties(warpsieve_mpi PROPERTIES
    PREFIX "" OUTPUT_NAME warpsieve-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(warpsieve_mpi PRIVATE warpsieve_settings MPI::MPI_CXX)
  add_dependencies(warpsieve warpsieve_mpi)
endif()
