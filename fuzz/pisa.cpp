#include "fuzz/fuzzer.hpp"
#include "targets/pisa/linker.hpp"
#include "targets/pisa/parser.hpp"

void tilecert::fuzz::tryInput(std::string_view input) {
  namespace pisa = targets::pisa;
  try {
    pisa::link({pisa::parseModule(input, "input.pisa")});
  } catch (const pisa::ModuleError& error) {
    require(error.diagnostic().position.line > 0, "an error has a place");
  }
}
