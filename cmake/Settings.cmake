# The include paths and flags that all of the project's own code shares.
add_library(warpsieve_settings INTERFACE)
target_include_directories(warpsieve_settings INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_options(warpsieve_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<PLATFORM_ID:Darwin>>>:-fno-semantic-interposition>
  # Clang warns of each loop that it was allowed to vectorize, and did not.
  $<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-Wno-pass-failed>
  # Kernels call the same constexpr arithmetic as the host.
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # This version sees overlaps in std::string that are not there.
  target_compile_options(warpsieve_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
target_compile_definitions(warpsieve_settings INTERFACE
  $<$<BOOL:${WARPSIEVE_POSIX}>:WARPSIEVE_POSIX>
  # Before version 20, libc++ has std::jthread only with this.
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:_LIBCPP_ENABLE_EXPERIMENTAL>)
# A compiled fmt serves only the C++ library that it was built with, which may not be libc++.
target_link_libraries(warpsieve_settings INTERFACE
  $<IF:$<BOOL:${WARPSIEVE_POSIX}>,fmt::fmt-header-only,fmt::fmt> cereal::cereal)

if(WARPSIEVE_WERROR)
  target_compile_options(warpsieve_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

if(WARPSIEVE_SANITIZE)
  # The library's assertions see an index that is wrong but within a vector's spare room.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
    $<$<BOOL:${WARPSIEVE_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_compile_options(${sanitizers} -D_GLIBCXX_ASSERTIONS
    -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE)
  add_compile_definitions($<$<CXX_COMPILER_ID:Clang,AppleClang>:__SANITIZE_ADDRESS__>)  # as GCC does
  add_link_options(${sanitizers})
endif()

# Hides all symbols of a shared library but those that a version script names. Apple's linker takes
# a plain list of the same names, so the script must give them as the compiler mangles them.
function(export_only target script)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  if(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
    return()
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(READ ${script} names)
  string(REGEX REPLACE ".*global:(.*)local:.*" "\\1" names "${names}")
  string(REGEX REPLACE "[ \n]*([^;]+);[ \n]*" "_\\1\n" names "${names}")
  file(CONFIGURE OUTPUT ${target}.symbols CONTENT "@names@" @ONLY)
  target_link_options(${target} PRIVATE
    LINKER:-exported_symbols_list,${CMAKE_CURRENT_BINARY_DIR}/${target}.symbols)
endfunction()
