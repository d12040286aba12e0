# The include paths and flags that all of the project's own code shares.
add_library(warpsieve_settings INTERFACE)
target_include_directories(warpsieve_settings INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_options(warpsieve_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>
  # Kernels call the same constexpr arithmetic as the host.
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # This version sees overlaps in std::string that are not there.
  target_compile_options(warpsieve_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
target_link_libraries(warpsieve_settings INTERFACE fmt::fmt cereal::cereal)

if(WARPSIEVE_WERROR)
  target_compile_options(warpsieve_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

if(WARPSIEVE_SANITIZE)
  # The library's assertions see an index that is wrong but within a vector's spare room.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
    $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  add_compile_options(${sanitizers} -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
