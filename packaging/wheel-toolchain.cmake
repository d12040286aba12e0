# Builds a released wheel from what scripts/wheel-tools has put in the folder $WHEEL_TOOLS.
set(tools $ENV{WHEEL_TOOLS})
set(CMAKE_PREFIX_PATH ${tools})
# auditwheel and delocate find the libraries to bundle by this path, and then remove it.
set(CMAKE_INSTALL_RPATH ${tools}/lib)

if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  set(CMAKE_CXX_COMPILER ${tools}/bin/g++)
  set(CMAKE_CUDA_COMPILER ${tools}/bin/nvcc)
  # The C++ library of a system with glibc 2.28 is too old for this code, and for the compiled fmt.
  set(CMAKE_CXX_FLAGS_INIT -DFMT_HEADER_ONLY)
  set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -Wl,--as-needed")
  set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
endif()
