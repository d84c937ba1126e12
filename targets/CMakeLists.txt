tilecert_room(targets USES tilecert_spec PRIVATELY nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
