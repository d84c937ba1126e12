# Run by CPack on the staged files, to put the program on the PATH.
file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}/usr/bin")
file(CREATE_LINK "${CPACK_PACKAGING_INSTALL_PREFIX}/bin/tilecert"
  "${CPACK_TEMPORARY_DIRECTORY}/usr/bin/tilecert" SYMBOLIC)
