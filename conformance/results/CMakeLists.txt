tilecert_room(results USES tilecert_spec PRIVATELY nlohmann_json::nlohmann_json)
