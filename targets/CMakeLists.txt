tilecert_room(targets
  USES tilecert_spec
  PRIVATELY nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus OpenSSL::Crypto)

# A target's own compiler builds these.
file(GLOB runtime CONFIGURE_DEPENDS cxx/runtime/*)
tilecert_embed(targets cxx::embeddedRuntime ${runtime})
