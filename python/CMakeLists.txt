find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
if(NOT Python_FOUND)
  refuse_missing("Python 3.11 or later with its headers" python3-dev)
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

# From Python 3.12 on, one build serves all later versions.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE
  src/big.cpp src/checks.cpp src/column.cpp src/functions.cpp src/host_stages.cpp src/iterator.cpp
  src/lists.cpp src/module.cpp src/rows.cpp)
# These two only pass calls on, so more optimization would just slow the build. So would reading
# their headers once for each file, which only the linter needs.
get_target_property(nanobind_library _core LINK_LIBRARIES)
foreach(target IN ITEMS _core ${nanobind_library})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endforeach()
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD ON)
if(NOT WARPSIEVE_TESTS)
  set_target_properties(_core PROPERTIES UNITY_BUILD ON)
endif()
target_compile_definitions(_core PRIVATE WARPSIEVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE warpsieve_solver warpsieve_input ${WARPSIEVE_GPU_LIBRARIES})
if(WARPSIEVE_HAS_CUDA)
  # The kernels are a target of their own, so that nanobind's flags do not reach nvcc.
  add_library(warpsieve_python_kernels STATIC src/gpu_integers.cu)
  target_link_libraries(warpsieve_python_kernels PUBLIC warpsieve_kernels)
  target_link_libraries(_core PRIVATE warpsieve_python_kernels)
  target_sources(_core PRIVATE src/gpu_arrays.cpp)
else()
  target_sources(_core PRIVATE src/no_gpu.cpp)
endif()
# Other libraries in the process have CUDA runtimes of their own, which must not meet ours.
export_only(_core ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION warpsieve)
  install(TARGETS warpsieve RUNTIME DESTINATION warpsieve/bin)
  install(PROGRAMS launcher RENAME warpsieve DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

# The build's python folder is then a package that can be imported.
set(package ${CMAKE_CURRENT_BINARY_DIR}/warpsieve)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/warpsieve warpsieve/*.py* warpsieve/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/warpsieve/${module} ${package}/${module} SYMBOLIC)
endforeach()
