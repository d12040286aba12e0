file(GLOB data_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/pi-*.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data_files})
set(data "")
foreach(path IN LISTS data_files)
  file(READ ${path} text)
  string(APPEND data "${text}")
endforeach()
file(CONFIGURE OUTPUT embedded_data.hpp @ONLY CONTENT
  "#pragma once\ninline constexpr const char* kEmbeddedData = R\"data(@data@)data\";\n")

add_library(warpsieve_verify STATIC
  audit.cpp
  checks.cpp
  compare.cpp
  compare_answers.cpp
  compare_goldbach.cpp
  double_check.cpp
  formula_checks.cpp
  match_checks.cpp
  oracles.cpp
  known_values.cpp
  plain_answers.cpp
  plain_matches.cpp
  plain_sums.cpp
  reference_sieve.cpp)
target_include_directories(warpsieve_verify PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warpsieve_verify PUBLIC warpsieve_host PRIVATE GMP::GMP)
