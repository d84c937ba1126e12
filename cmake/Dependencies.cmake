# Everything comes from the system; ./run lists the Debian packages.
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(tomlplusplus REQUIRED)

# For the libraries that ship no CMake package.
function(tilecert_find_plain_library name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(tilecert_dependency_${name} INTERFACE IMPORTED)
  target_include_directories(tilecert_dependency_${name} INTERFACE "${${name}_INCLUDE_DIR}")
  if(NOT "HEADER_ONLY" IN_LIST ARGN)
    find_library(${name}_LIBRARY ${name} REQUIRED)
    target_link_libraries(tilecert_dependency_${name} INTERFACE "${${name}_LIBRARY}")
  endif()
endfunction()

tilecert_find_plain_library(csv csv.h)
tilecert_find_plain_library(mustache kainjow/mustache.hpp HEADER_ONLY)

if(BUILD_TESTING)
  find_package(Catch2 REQUIRED)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  tilecert_find_plain_library(mpfr mpfr.h)
  include(Catch)
endif()
