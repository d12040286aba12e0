# The real kernel sources, compiled as C++ against this folder's cuda_runtime.h.
set_source_files_properties(${WARPSIEVE_KERNEL_SOURCES} PROPERTIES LANGUAGE CXX)
add_library(shim_kernels OBJECT fibers.cpp host_api.cpp ${WARPSIEVE_KERNEL_SOURCES})
target_include_directories(shim_kernels BEFORE PRIVATE . ..)
target_compile_options(shim_kernels PRIVATE -O2 -fno-strict-aliasing -Wno-unknown-pragmas)
target_link_libraries(shim_kernels PUBLIC warpsieve_stages Boost::context)
# Boost 1.74 needs std::result_of, which libc++ leaves out of C++20.
set_source_files_properties(fibers.cpp PROPERTIES COMPILE_DEFINITIONS _LIBCPP_ENABLE_CXX20_REMOVED_TYPE_TRAITS)

# For a thread-local address, the linker may turn an add into a lea, which sets no flags. GCC's check
# for null reads those flags, so it needs code that the linker leaves alone.
if(WARPSIEVE_SANITIZE)
  target_compile_options(shim_kernels PRIVATE -ftls-model=local-exec)
endif()
