require_package(libcli11-dev CLI11 2.1)
require_package(nlohmann-json3-dev nlohmann_json 3.10)
require_package(libc6-dev Iconv)

# Reading numbers and lists, which unlike the rest must be quick.
file(GLOB input_sources CONFIGURE_DEPENDS lists/*.cpp numbers/*.cpp)
compile_in_units(input input_sources)
add_library(warpsieve_input STATIC ${input_sources})
optimize_less(warpsieve_input -O2)
target_link_libraries(warpsieve_input
  PUBLIC warpsieve_host PRIVATE nlohmann_json::nlohmann_json Iconv::Iconv)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp plots/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|rows).cpp$")
compile_in_units(cli sources)
add_library(warpsieve_cli STATIC ${sources} rows.cpp)
file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/warpsieve)
target_compile_definitions(warpsieve_cli PRIVATE WARPSIEVE_VERSION="${PROJECT_VERSION}"
  WARPSIEVE_MPI_MODULE="warpsieve-mpi.so" WARPSIEVE_MODULE_FOLDER="${module_folder}")
target_link_libraries(warpsieve_cli
  PUBLIC warpsieve_solver warpsieve_input PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11 ${CMAKE_DL_LIBS})
optimize_less(warpsieve_cli -O1)
set_source_files_properties(rows.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_executable(warpsieve main.cpp)
optimize_less(warpsieve -O1)
set_target_properties(warpsieve PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(warpsieve PRIVATE warpsieve_cli ${WARPSIEVE_GPU_LIBRARIES})
