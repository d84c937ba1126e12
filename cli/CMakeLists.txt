tilecert_room(cli USES tilecert_conformance tilecert_reports)
add_executable(tilecert main.cpp)
target_link_libraries(tilecert PRIVATE tilecert_cli CLI11::CLI11)
