# The tests compile this same list for the host.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu runtime/*.cpp ${PROJECT_SOURCE_DIR}/src/*.cu)
list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/stages/device_stages.cpp)
compile_in_units(kernels sources)
set(WARPSIEVE_KERNEL_SOURCES ${sources} PARENT_SCOPE)

if(WARPSIEVE_HAS_CUDA)
  # Nothing calls the file that makes a reducer known, so an archive would leave it out.
  add_library(warpsieve_kernels OBJECT ${sources})
  # The static runtime looks for the driver only when it is first called.
  target_link_libraries(warpsieve_kernels PUBLIC warpsieve_stages CUDA::cudart_static)
endif()
