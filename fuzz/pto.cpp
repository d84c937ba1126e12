#include "fuzz/fuzzer.hpp"
#include "spec/assembly/parser.hpp"
#include "spec/assembly/printer.hpp"
#include "spec/program/verifier.hpp"

void tilecert::fuzz::tryInput(std::string_view input) {
  const spec::Tables& tables = spec::Tables::builtIn();
  try {
    const spec::Module module = spec::parse(input, tables);
    // This profile has the rules of both devices.
    for (const spec::Diagnostic& diagnostic : spec::verify(module, tables.profile("cpu")))
      require(diagnostic.position.line > 0, "a broken rule has a place");
    spec::print(module);
  } catch (const spec::ProgramError& error) {
    require(error.diagnostic().position.line > 0, "an error has a place");
  } catch (const spec::NotModelled& error) {
    require(error.diagnostic().position.line > 0, "a refusal has a place");
  }
}
