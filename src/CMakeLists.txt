if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(vector_paths engines/cpu/paths_x86.cpp)
else()
  set(vector_paths engines/cpu/paths_generic.cpp)
endif()

add_library(warpsieve_stages STATIC stages/host_stages.cpp stages/shapes.cpp)
target_link_libraries(warpsieve_stages PUBLIC warpsieve_settings)

# Everything that runs on the host alone.
add_library(warpsieve_host STATIC
  engines/cpu/cpu_engine.cpp
  engines/cpu/large_primes.cpp
  engines/cpu/planner.cpp
  engines/cpu/portable_path.cpp
  engines/cpu/presieve.cpp
  engines/cpu/segment.cpp
  engines/cpu/tuning.cpp
  engines/cpu/wheel_primes.cpp
  ${vector_paths}
  engines/select.cpp
  math/seed_primes.cpp
  numbers/expression.cpp
  numbers/literal.cpp
  system/pages.cpp
  system/processor.cpp)
target_link_libraries(warpsieve_host PUBLIC warpsieve_verify PRIVATE GMP::GMP OpenMP::OpenMP_CXX)

# Plain C++, which is linked with the real kernels or with the tests' host build of them.
add_library(warpsieve_gpu_engine OBJECT EXCLUDE_FROM_ALL
  engines/gpu/gpu_access.cpp
  engines/gpu/gpu_engine.cpp
  engines/gpu/lane.cpp
  engines/gpu/planner.cpp
  engines/gpu/prime_store.cpp)
target_link_libraries(warpsieve_gpu_engine PUBLIC warpsieve_host)

add_library(warpsieve_no_gpu OBJECT EXCLUDE_FROM_ALL engines/no_gpu.cpp)
target_link_libraries(warpsieve_no_gpu PUBLIC warpsieve_host)

add_library(warpsieve_cli STATIC
  cli/arguments.cpp
  cli/command_line.cpp
  cli/count_command.cpp
  cli/info_command.cpp
  cli/json.cpp
  cli/output.cpp
  cli/progress.cpp
  cli/signals.cpp
  cli/timed_engine.cpp
  cli/verify_command.cpp
  cli/verify_report.cpp)
target_compile_definitions(warpsieve_cli PRIVATE WARPSIEVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpsieve_cli PUBLIC warpsieve_host PRIVATE CLI11::CLI11)
# Optimising CLI11 takes longer than any other file, and saves nothing that a user could notice.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(warpsieve cli/main.cpp)
set_target_properties(warpsieve PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(warpsieve PRIVATE warpsieve_cli)
if(WARPSIEVE_HAS_CUDA)
  target_link_libraries(warpsieve PRIVATE warpsieve_gpu_engine warpsieve_kernels)
else()
  target_link_libraries(warpsieve PRIVATE warpsieve_no_gpu)
endif()
