# What `cmake --install` and CPack give. MPI is a package of its own, so that nobody else needs it.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

install(TARGETS warpsieve_library EXPORT warpsieve)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/warpsieve TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs licences TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpsieve)
install(EXPORT warpsieve NAMESPACE warpsieve:: FILE warpsieve-config.cmake
  DESTINATION ${package_folder})
write_basic_package_version_file(warpsieve-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpsieve-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pkgconfig
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(warpsieve.pc.in warpsieve.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpsieve.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(WARPSIEVE_PROGRAM)
  install(TARGETS warpsieve)
  # These two are templates, into which the program fills its commands and options.
  set(filled ${CMAKE_CURRENT_BINARY_DIR}/filled)
  foreach(file warpsieve.1 completion.bash)
    add_custom_command(OUTPUT ${filled}-${file} DEPENDS warpsieve ${file} VERBATIM
      COMMAND warpsieve --fill-template ${CMAKE_CURRENT_SOURCE_DIR}/${file} > ${filled}-${file})
  endforeach()
  add_custom_target(warpsieve_manuals ALL DEPENDS ${filled}-warpsieve.1 ${filled}-completion.bash)
  install(FILES ${filled}-warpsieve.1 RENAME warpsieve.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${filled}-completion.bash RENAME warpsieve
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(TARGET warpsieve_mpi)
  install(TARGETS warpsieve_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpsieve COMPONENT mpi)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The warpsieve project")
set(CPACK_DEBIAN_MAIN_DESCRIPTION
  "Counts, lists and sums the primes below 2^128, and exports and verifies tables of them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME warpsieve)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS warpsieve-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "warpsieve (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS openmpi-bin)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets the ranks of mpirun or srun share a warpsieve job.")
include(CPack)
