cmake_minimum_required(VERSION 3.25)
project(warpsieve VERSION 0.1.0 DESCRIPTION "A prime sieve for the GPU and the CPU" LANGUAGES CXX)

option(WARPSIEVE_CUDA "Build the GPU engine, if a CUDA toolkit is found" ON)
option(WARPSIEVE_ALL_GPUS "Compile for every supported GPU, not only this machine's" OFF)
option(WARPSIEVE_TESTS "Build the tests and benchmarks" OFF)
option(WARPSIEVE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Cuda.cmake)
include(cmake/Packages.cmake)
include(cmake/Settings.cmake)

add_subdirectory(kernels)
add_subdirectory(verify)
add_subdirectory(src)

if(WARPSIEVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
