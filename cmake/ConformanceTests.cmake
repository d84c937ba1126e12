# tilecert_add_tests(NAME name TARGET built-in-or-file [TIER tier] [ONLY mnemonics...])
#
# Registers one CTest test per profile and instruction, called name/profile/mnemonic and labelled
# with the name, the profile and the instruction's family. The list comes from tilecert itself when
# CTest starts, so it follows the tables.
function(tilecert_add_tests)
  cmake_parse_arguments(PARSE_ARGV 0 suite "" "NAME;TARGET;TIER" "ONLY")
  if(NOT suite_TIER)
    set(suite_TIER smoke)
  endif()
  set(script "${CMAKE_CURRENT_BINARY_DIR}/tilecert-${suite_NAME}.cmake")
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/conformance_tests.cmake.in" template)
  string(CONFIGURE "${template}" content @ONLY)
  file(GENERATE OUTPUT "${script}" CONTENT "${content}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
