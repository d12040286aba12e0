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
extract_code(library.md cpp library_example.cpp)
extract_code(library.md cuda device_example.cpp)
extract_code(library.md "c[+][+]" options_example.cpp)

target_sources(host_tests PRIVATE docs_test.cpp)
target_compile_definitions(host_tests PRIVATE
  WARPSIEVE_ROOT="${PROJECT_SOURCE_DIR}" WARPSIEVE_DOCS_CODE="${CMAKE_CURRENT_BINARY_DIR}")

add_executable(library_example ${CMAKE_CURRENT_BINARY_DIR}/library_example.cpp)
target_link_libraries(library_example PRIVATE warpsieve::warpsieve)
add_dependencies(host_tests library_example)

add_executable(options_example ${CMAKE_CURRENT_BINARY_DIR}/options_example.cpp)
target_link_libraries(options_example PRIVATE warpsieve::warpsieve)
add_dependencies(host_tests options_example)
add_test(NAME options_example COMMAND options_example)
set_tests_properties(options_example PROPERTIES PASS_REGULAR_EXPRESSION
  "^8169\n7746\n39175\n36\n515\n26861\n26879\n3 5 5 7 11 13 \n13\n$")

# The tests run these on the shim. With CUDA, they are also built as a user would build them.
foreach(example stages_example device_example)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${example}.cpp)
  add_executable(${example}_on_shim ${source})
  target_include_directories(${example}_on_shim BEFORE PRIVATE ../shim ..)
  target_link_libraries(${example}_on_shim PRIVATE warpsieve_api warpsieve_gpu_engine shim_kernels)
  add_dependencies(host_tests ${example}_on_shim)
  if(WARPSIEVE_HAS_CUDA)
    add_executable(${example} ${source})
    target_link_libraries(${example} PRIVATE warpsieve::warpsieve CUDA::cudart_static)
  endif()
endforeach()
