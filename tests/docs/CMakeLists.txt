# The manual's code is taken from its pages, so what a reader sees is what is tested.
function(extract_code page language file)
  set(page ${PROJECT_SOURCE_DIR}/docs/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  if(NOT text MATCHES "```${language}\n([^`]+)```")
    message(FATAL_ERROR "${page} has no block of ${language}")
  endif()
  file(CONFIGURE OUTPUT ${file} CONTENT "@CMAKE_MATCH_1@" @ONLY)
endfunction()

extract_code(table-format.md python read_table.py)
extract_code(stages.md cpp stages_example.cpp)

target_sources(host_tests PRIVATE docs_test.cpp)
target_compile_definitions(host_tests PRIVATE
  WARPSIEVE_DOCS="${PROJECT_SOURCE_DIR}/docs" WARPSIEVE_DOCS_CODE="${CMAKE_CURRENT_BINARY_DIR}")

add_executable(stages_example_on_shim ${CMAKE_CURRENT_BINARY_DIR}/stages_example.cpp)
target_include_directories(stages_example_on_shim BEFORE PRIVATE ../shim ..)
target_link_libraries(stages_example_on_shim PRIVATE shim_kernels)
add_dependencies(host_tests stages_example_on_shim)

if(WARPSIEVE_HAS_CUDA)
  add_executable(stages_example ${CMAKE_CURRENT_BINARY_DIR}/stages_example.cpp)
  target_link_libraries(stages_example PRIVATE warpsieve_kernels)
endif()
