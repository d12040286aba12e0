find_package(fmt 8 REQUIRED)
find_package(cereal REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# For C libraries that come with no CMake package.
function(import_library target header name)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(${target} INTERFACE ${${name}_LIBRARY})
endfunction()

import_library(GMP::GMP gmpxx.h gmp)
import_library(xxHash::xxhash xxhash.h xxhash)
