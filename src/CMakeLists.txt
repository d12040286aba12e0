add_library(warpsieve_stages STATIC
  ../kernels/stages/host_stages.cpp ../kernels/stages/shapes.cpp)
target_link_libraries(warpsieve_stages PUBLIC warpsieve_settings)

# A file that calls kernels lies in a folder named gpu, or has a name that starts with gpu_.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  conditions/*.cpp expressions/*.cpp formulas/*.cpp matches/*.cpp math/*.cpp platform/*.cpp
  questions/*.cpp schedule/*.cpp sieve/*.cpp)
set(gpu_sources ${sources})
list(FILTER gpu_sources INCLUDE REGEX "/gpu[/_]")
list(FILTER sources EXCLUDE REGEX "/gpu[/_]|/mpi/")

if(WARPSIEVE_POSIX)
  list(FILTER sources EXCLUDE REGEX "_linux.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "_posix.cpp$")
endif()

# Each processor family has its own choice of vector loops.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(FILTER sources EXCLUDE REGEX "_(arm|generic).cpp$")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(FILTER sources EXCLUDE REGEX "_x86.cpp$|/(loops|paths)_generic.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "_(arm|x86).cpp$")
endif()

# The vector loops are compiled once for each instruction set, so their files stay apart.
set(vector_sources ${sources})
list(FILTER vector_sources INCLUDE REGEX "_(arm|x86).cpp$|/portable_")
list(REMOVE_ITEM sources ${vector_sources})
compile_in_units(host sources)
compile_in_units(gpu gpu_sources)

# Everything that runs on the host alone.
add_library(warpsieve_host STATIC ${sources} ${vector_sources})
set_source_files_properties(${PROJECT_BINARY_DIR}/units/host_schedule.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
set_source_files_properties(${PROJECT_BINARY_DIR}/units/host_expressions.cpp
  ${PROJECT_BINARY_DIR}/units/host_conditions.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# GCC turns a choice between doubles into vector instructions only if no operation may trap.
set_source_files_properties(conditions/vector_lanes_x86.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
target_link_libraries(warpsieve_host
  PUBLIC warpsieve_stages GMP::GMP PRIVATE ECM::ECM MPFR::MPFR OpenMP::OpenMP_CXX xxHash::xxhash)

# Plain C++, which is linked with the real kernels or with the tests' host build of them.
add_library(warpsieve_gpu_engine OBJECT EXCLUDE_FROM_ALL ${gpu_sources} ../verify/gpu_match.cpp)
optimize_less(warpsieve_gpu_engine -O2)
target_link_libraries(warpsieve_gpu_engine PUBLIC warpsieve_host)

add_library(warpsieve_no_gpu OBJECT EXCLUDE_FROM_ALL api/no_gpu.cpp)
target_link_libraries(warpsieve_no_gpu PUBLIC warpsieve_host)

if(WARPSIEVE_HAS_CUDA)
  set(WARPSIEVE_GPU_LIBRARIES warpsieve_gpu_engine warpsieve_kernels PARENT_SCOPE)
else()
  set(WARPSIEVE_GPU_LIBRARIES warpsieve_no_gpu PARENT_SCOPE)
endif()
