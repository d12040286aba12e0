# The CPU's sieve and formulas with their quick tests, and none of the layers above them.
# tests/packages/arm builds this for aarch64.
cmake_minimum_required(VERSION 3.22)
project(engines LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
get_filename_component(root ../../.. ABSOLUTE)
add_subdirectory(${root} warpsieve EXCLUDE_FROM_ALL)

# The project still chooses the files and the flags of what is left.
get_target_property(sources warpsieve_host SOURCES)
list(FILTER sources EXCLUDE REGEX "^conditions/|/host_(conditions|expressions|matches|questions).cpp$")
set_target_properties(warpsieve_host PROPERTIES SOURCES "${sources}")

# The linker drops the oracles that would need those layers.
set_target_properties(warpsieve_verify PROPERTIES
  SOURCES "known_values.cpp;oracles.cpp;plain_functions.cpp;reference_sieve.cpp")
target_compile_options(warpsieve_verify PRIVATE -O1 -ffunction-sections -fdata-sections)

find_package(Catch2 REQUIRED)
set(tests formulas/mertens_test.cpp formulas/paths_test.cpp sieve/cpu_segment_test.cpp
  support/main.cpp support/platform_host.cpp)
list(TRANSFORM tests PREPEND ${root}/tests/)
add_executable(engine_tests ${tests})
target_include_directories(engine_tests PRIVATE ${root}/tests)
target_compile_definitions(engine_tests PRIVATE WARPSIEVE_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_compile_options(engine_tests PRIVATE -O0)
target_link_libraries(engine_tests PRIVATE Catch2::Catch2 warpsieve_verify warpsieve_no_gpu)
target_link_options(engine_tests PRIVATE LINKER:--gc-sections)

add_library(jobs OBJECT jobs.cpp)
target_link_libraries(jobs PUBLIC warpsieve_host)
add_executable(neon_job)
target_link_libraries(neon_job PRIVATE jobs warpsieve_no_gpu)

# Its own files stand in for the library's, as on a processor for which we have no loops.
add_executable(portable_job ${warpsieve_BINARY_DIR}/units/host_formulas.cpp
  ${root}/src/formulas/gourdon/cpu/loops_generic.cpp ${root}/src/sieve/cpu/paths_generic.cpp)
target_compile_options(portable_job PRIVATE -U__ARM_NEON -fPIC
  $<TARGET_PROPERTY:warpsieve_host,COMPILE_OPTIONS>)
target_link_libraries(portable_job PRIVATE jobs warpsieve_no_gpu)
