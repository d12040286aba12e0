# Three programs: host_tests needs no kernels, shim_tests runs the kernels on the host, and
# gpu_tests runs the same tests on a GPU.
find_package(Catch2 REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)

# Tests are quick enough unoptimised, and compile three times faster.
add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE WARPSIEVE_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_compile_options(test_settings INTERFACE -O0)
target_link_libraries(test_settings INTERFACE Catch2::Catch2 warpsieve_solver)

add_library(long_questions STATIC support/long_questions.cpp support/wrapped_engine.cpp)
target_link_libraries(long_questions PUBLIC test_settings)

add_subdirectory(fuzz)

# The published values are built in, so that gpu_tests can be copied to another machine.
file(GLOB data_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/*.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data_files})
set(entries "")
foreach(path IN LISTS data_files)
  file(READ ${path} text)
  get_filename_component(name ${path} NAME_WE)
  string(APPEND entries "{\"${name}\", R\"data(${text})data\"},\n")
endforeach()
file(CONFIGURE OUTPUT published_files.inc @ONLY CONTENT "@entries@")

# Tests of every engine, tests of the kernels, and those that only the shim can run. All others are
# the host's.
file(GLOB common_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  questions/gaps/gap*_test.cpp questions/goldbach/goldbach_test.cpp questions/race/race_test.cpp
  questions/tally/sums_test.cpp api/library_test.cpp formulas/gourdon_test.cpp formulas/gourdon_top_test.cpp
  formulas/weights_test.cpp questions/tally/points_test.cpp conditions/filters_test.cpp
  matches/pattern_sieve_test.cpp matches/wide_test.cpp sieve/answers_test.cpp
  api/functions_test.cpp formulas/mertens_test.cpp questions/functions/*_test.cpp
  sieve/shared_suite_test.cpp verify/selections_test.cpp)
file(GLOB kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  kernels/*_test.cpp questions/tally/tally_test.cpp api/device_test.cpp
  schedule/gpu_workers_test.cpp sieve/gpu_engine_test.cpp)
set(shim_files sieve/gpu_failure_test.cpp sieve/gpu_planner_test.cpp)
file(GLOB_RECURSE host_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(REMOVE_ITEM host_files ${common_files} ${kernel_files} ${shim_files}
  cli/ranks_test.cpp docs/docs_test.cpp)

add_library(common_tests OBJECT
  ${common_files} support/main.cpp support/oracle.cpp support/published.cpp)
target_link_libraries(common_tests PUBLIC long_questions OpenMP::OpenMP_CXX)
target_include_directories(common_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(common_tests INTERFACE $<TARGET_OBJECTS:warpsieve_api>)
# The linker keeps its first copy of an inline function, which must not be the tests' slow one.
target_link_options(common_tests INTERFACE
  $<TARGET_OBJECTS:warpsieve_host> $<TARGET_OBJECTS:warpsieve_verify>)

add_executable(host_tests
  ${host_files} cli/process.cpp support/faulty_disk.cpp support/platform_host.cpp)
target_link_libraries(host_tests PRIVATE common_tests parsers warpsieve_cli warpsieve_no_gpu MPFR::MPFR)
target_compile_definitions(host_tests PRIVATE WARPSIEVE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(host_tests PRIVATE
    LINKER:--wrap=write,--wrap=pwrite,--wrap=fsync,--wrap=link,--wrap=linkat,--wrap=renameat2)
endif()
if(TARGET warpsieve_mpi)
  target_sources(host_tests PRIVATE cli/ranks_test.cpp)
endif()
add_dependencies(host_tests warpsieve)

# It runs in two parts, so that a second core has work once the shim's tests have ended.
set(engine_files
  "[#answers_test]" "[#cpu_engine_test]" "[#gourdon_test]" "[#matches_test]" "[#pattern_sieve_test]"
  "[#weights_test]")
list(JOIN engine_files , any_engine_file)
list(JOIN engine_files ~ no_engine_file)
add_test(NAME host COMMAND host_tests --filenames-as-tags "~${no_engine_file}")
add_test(NAME engines COMMAND host_tests --filenames-as-tags "${any_engine_file}")

add_library(kernel_tests OBJECT ${kernel_files} support/devices.cpp)
target_link_libraries(kernel_tests PUBLIC test_settings)

# On a GPU, this makes hundreds of millions of keys.
set_source_files_properties(kernels/scatter_test.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(shim)
add_executable(shim_tests ${shim_files} support/platform_shim.cpp)
target_link_libraries(shim_tests PRIVATE common_tests kernel_tests warpsieve_gpu_engine shim_kernels)
add_test(NAME shim COMMAND shim_tests)

add_subdirectory(docs)

# The architecture page's new question.
extract_code(architecture.md "c\\+\\+" ones.hpp)
extract_code(architecture.md cpp ones.cpp)
extract_code(architecture.md cuda ones.cu)
extract_code(architecture.md cuda ones_on_shim.cpp)
target_sources(kernel_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ones.cpp)
target_include_directories(kernel_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(shim_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ones_on_shim.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/ones_on_shim.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/shim COMPILE_OPTIONS -Wno-unknown-pragmas)

if(WARPSIEVE_PYTHON)
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python
    PATH=${PROJECT_BINARY_DIR}:$ENV{PATH} ${Python_EXECUTABLE} -m pytest ${PROJECT_SOURCE_DIR}/python/tests)
endif()

if(WARPSIEVE_HAS_CUDA)
  add_executable(gpu_tests support/platform_gpu.cpp)
  target_link_libraries(gpu_tests PRIVATE
    common_tests kernel_tests warpsieve_gpu_engine warpsieve_kernels)
  target_link_options(gpu_tests PRIVATE LINKER:--wrap=cudaDeviceGetAttribute)
  target_sources(gpu_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ones.cu)
  add_test(NAME gpu COMMAND gpu_tests)
else()
  add_test(NAME gpu COMMAND sh -c "echo skipped: built without CUDA; exit 77")
endif()
set_tests_properties(gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
