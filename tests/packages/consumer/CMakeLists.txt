# Another project's build. With -DFROM_GIT=URL it builds warpsieve itself.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(warpsieve GIT_REPOSITORY ${FROM_GIT} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(warpsieve)
else()
  find_package(warpsieve 2.0 REQUIRED)
endif()

add_executable(in_cpp main.cpp)
add_executable(in_c main.c)
target_link_libraries(in_cpp PRIVATE warpsieve::warpsieve)
target_link_libraries(in_c PRIVATE warpsieve::warpsieve)
