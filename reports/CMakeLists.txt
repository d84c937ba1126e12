tilecert_room(reports
  USES tilecert_spec tilecert_results
  PRIVATELY pugixml::pugixml tilecert_dependency_mustache
  TESTS_USE pugixml::pugixml)
tilecert_embed(reports embeddedPage "${CMAKE_CURRENT_SOURCE_DIR}/page.html" "${CMAKE_CURRENT_SOURCE_DIR}/page.css")
