# The front door that the program and the library share.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "no_gpu.cpp$")
compile_in_units(solver sources)
add_library(warpsieve_solver STATIC ${sources})
optimize_less(warpsieve_solver -O2)
target_link_libraries(warpsieve_solver PUBLIC warpsieve_verify)

file(GLOB sources CONFIGURE_DEPENDS c/*.cpp cpp/*.cpp)
compile_in_units(api sources)
add_library(warpsieve_api OBJECT ${sources})
target_link_libraries(warpsieve_api PUBLIC warpsieve_solver)

# Nothing within calls all the stages, so their objects are named.
add_library(warpsieve_library SHARED $<TARGET_OBJECTS:warpsieve_stages>)
add_library(warpsieve::warpsieve ALIAS warpsieve_library)
set_target_properties(warpsieve_library PROPERTIES
  OUTPUT_NAME warpsieve EXPORT_NAME warpsieve VERSION ${PROJECT_VERSION} SOVERSION 2
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(warpsieve_library PRIVATE warpsieve_api ${WARPSIEVE_GPU_LIBRARIES})
export_only(warpsieve_library ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(warpsieve_library PUBLIC cxx_std_20)
target_include_directories(warpsieve_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
