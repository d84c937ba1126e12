#include "targets/pisa/parser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/pisa/decoder.hpp"

namespace tilecert::targets::pisa {
namespace {

constexpr std::size_t kMostGlobalBytes = std::size_t{1} << 28;
constexpr std::size_t kMostScopes = 200;
/// A range declares thousands of registers in a few letters.
constexpr std::size_t kMostRangeSlots = 1 << 22;

std::optional<Space> spaceOfDirective(std::string_view text) {
  const auto space = text.starts_with('.') ? spec::named<Space>(text.substr(1)) : std::nullopt;
  return space == Space::Generic || space == Space::Param ? std::nullopt : space;
}

/// Symbols may be used before they are declared, so bodies are read after all declarations.
class ModuleParser {
 public:
  ModuleParser(std::string_view text, const std::string& file) : tokens_(text), module_{file} {}

  Module parse() && {
    header(".version", {"0.1"});
    header(".target", {"100", "100c", "100ca"});
    while (!tokens_.peek().text.empty()) declaration();
    for (const Body& each : bodies_) body(each);
    for (const Variable& variable : module_.variables) {
      for (const Relocation& use : variable.relocations) {
        if (!names_.contains(use.symbol))
          Token{use.symbol, use.position}.reject("a symbol of this module", "pisa.undeclared");
      }
    }
    return std::move(module_);
  }

 private:
  struct Body {
    std::size_t function = 0;
    std::vector<Token> parameters{};
    std::size_t place = 0;
  };

  void header(std::string_view directive, const std::vector<std::string_view>& known) {
    if (!tokens_.accept(directive))
      tokens_.peek().reject(fmt::format("'{} {};'", directive, known[0]), "pisa.header");
    if (const Token& value = tokens_.take(); std::ranges::count(known, value.text) == 0)
      value.reject(fmt::format("a known {}, such as {}", directive, known[0]), "pisa.header");
    tokens_.expect(";");
  }

  void declaration() {
    Linkage linkage = Linkage::Internal;
    if (tokens_.accept(".export")) {
      linkage = Linkage::Export;
    } else if (tokens_.accept(".import")) {
      linkage = Linkage::Import;
    }
    const Token& directive = tokens_.take();
    const bool isKernel = directive.text == ".kernel" && linkage != Linkage::Import;
    if (isKernel || directive.text == ".function") return function(linkage, isKernel);
    if (directive.text != ".global" && directive.text != ".const")
      directive.reject("a kernel, a function, or a .global or .const variable", "pisa.declaration");
    const SymbolEntry entry{false, module_.variables.size()};
    claim(module_.variables.emplace_back(
              variable(directive.text == ".global" ? Space::Global : Space::Const, linkage)),
          entry);
  }

  void claim(const Symbol& symbol, SymbolEntry entry) {
    if (names_.emplace(symbol.name, entry).second) return;
    Token{symbol.name, symbol.position}.reject("a name that this module does not have yet",
                                               "pisa.redeclared");
  }

  Symbol symbol(Linkage linkage) {
    const Token& name = tokens_.name("@");
    return {std::string(name.text), name.position, linkage};
  }

  template <class Read>
  void inParentheses(const Read& read) {
    tokens_.expect("(");
    read();
    tokens_.expect(")");
  }

  std::size_t sizeInBrackets(Space space) {
    tokens_.expect("[");
    const SourcePosition position = tokens_.peek().position;
    const std::size_t sizeBytes = tokens_.number(1, maskOf(48));
    // Half of an object's addresses stay free, so that an overrun is seen.
    const std::size_t mostBytes = std::min(kMostGlobalBytes, addressOf(space, 0) / 2);
    if (sizeBytes > mostBytes) {
      spec::fail(position, std::string(kNotModelled),
                 fmt::format("a {} object can have {} bytes at most", nameOf(space), mostBytes));
    }
    tokens_.expect("]");
    return sizeBytes;
  }

  Variable variable(Space space, Linkage linkage) {
    const bool isGlobal = addressBitsOf(space) == 64;
    for (;;) {
      if (tokens_.accept(".align")) {
        tokens_.alignment();
      } else if (isGlobal && (tokens_.accept(".section") || tokens_.accept(".host_access"))) {
        inParentheses([&] {
          if (const Token& name = tokens_.take(); !name.text.starts_with('"'))
            name.reject("a string");
        });
      } else {
        break;
      }
    }
    Variable made{symbol(linkage), space, sizeInBrackets(space)};
    if (const Token& next = tokens_.peek(); tokens_.accept("=")) {
      if (!isGlobal || linkage == Linkage::Import)
        next.reject("no initialiser on an imported, shared or private variable",
                    "pisa.initialiser");
      initialiser(made);
    } else if (space == Space::Const && linkage != Linkage::Import) {
      next.reject("an initialiser for a constant", "pisa.initialiser");
    }
    tokens_.expect(";");
    return made;
  }

  void initialiser(Variable& made) {
    std::size_t zeroBytes = 0;
    const auto givenBytes = [&] { return zeroBytes + made.initialiser.size(); };
    tokens_.expect("{");
    do {
      if (tokens_.accept(".zero")) {
        made.zeroRuns.push_back({made.initialiser.size(), tokens_.number(0, made.sizeBytes)});
        zeroBytes += made.zeroRuns.back().sizeBytes;
      } else {
        element(made);
      }
    } while (givenBytes() <= made.sizeBytes && tokens_.accept(","));
    if (givenBytes() != made.sizeBytes) {
      spec::fail(made.position, "pisa.initialiser",
                 fmt::format("expected an initialiser of {} bytes, found {}{}", made.sizeBytes,
                             givenBytes(), tokens_.peek().text == "," ? " and more" : ""));
    }
    tokens_.expect("}");
  }

  void element(Variable& made) {
    const Token& size = tokens_.peek();
    const Shape shape = registerShape();
    if (shape.count > 1 || shape.bits > 64) size.reject("8 to 64 bits", "pisa.initialiser");
    const Token& token = tokens_.take();
    const std::optional<Word> value = integerOf(token.text);
    if (token.text.starts_with('@') && shape.bits == 64) {
      const Word addend = tokens_.accept("+") ? immediateOf(tokens_.take(), {64}) : 0;
      made.relocations.push_back(
          {made.initialiser.size(), std::string(token.text), token.position, addend});
    } else if (!value) {
      token.reject("an integer, or a symbol after .64b", "pisa.initialiser");
    }
    for (int shift = 0; shift < shape.bits; shift += 8)
      made.initialiser.push_back(value.value_or(0) >> shift);
  }

  Shape registerShape() {
    const Token& token = tokens_.take();
    for (const int bits : {8, 16, 32, 64, 128}) {
      if (!token.text.ends_with(spell(Shape{bits}))) continue;
      for (const int count : {1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64}) {
        const bool exists = count == 1 || bits == 32 || (count <= 4 && bits < 128);
        if (exists && token.text == spell(Shape{bits, count})) return {bits, count};
      }
    }
    token.reject("a width or a vector type, such as .32b or .v4.16b", "pisa.declaration");
  }

  void kernelAttributes(Function& made) {
    for (;;) {
      if (tokens_.accept(".vec_type_hint")) {
        inParentheses([&] { tokens_.name(""); });
      } else if (tokens_.accept(".reqd_work_group_size")) {
        std::array<std::uint32_t, 3> size{};
        inParentheses([&] {
          for (std::uint32_t& extent : size) {
            if (&extent != size.data()) tokens_.expect(",");
            extent = tokens_.number(1, 1 << 16);
          }
        });
        made.requiredGroupSize = size;
      } else {
        return;
      }
    }
  }

  KernelParameter kernelParameter() {
    tokens_.expect(".param");
    KernelParameter made{{}, sizeInBrackets(Space::Param)};
    for (;;) {
      if (tokens_.accept(".align") || tokens_.accept(".ptr_align")) {
        inParentheses([&] { tokens_.alignment(); });
      } else if (tokens_.accept(".addrspace")) {
        inParentheses([&] {
          const Token& name = tokens_.take();
          made.pointee = spec::named<Space>(name.text);
          if (made.pointee < Space::Global || made.pointee > Space::Shared)
            name.reject("global, shared or const", "pisa.declaration");
        });
      } else {
        made.name = tokens_.peek().text;
        return made;
      }
    }
  }

  void function(Linkage linkage, bool isKernel) {
    Function made{{}, isKernel};
    made.file = module_.file;
    if (isKernel) {
      kernelAttributes(made);
    } else if (!tokens_.accept("void")) {
      made.signature.result = registerShape();
    }
    static_cast<Symbol&>(made) = symbol(linkage);
    claim(made, {true, module_.functions.size()});
    Body rest{module_.functions.size()};
    tokens_.expect("(");
    for (bool isFirst = true; !tokens_.accept(")"); isFirst = false) {
      if (!isFirst) tokens_.expect(",");
      if (isKernel) {
        made.kernelParameters.push_back(kernelParameter());
      } else {
        tokens_.expect(".reg");
        made.signature.parameters.push_back(registerShape());
      }
      if (linkage != Linkage::Import || tokens_.peek().text.starts_with('%'))
        rest.parameters.push_back(tokens_.name("%"));
    }
    module_.functions.push_back(std::move(made));
    if (linkage == Linkage::Import) return tokens_.expect(";");
    rest.place = tokens_.place;
    bodies_.push_back(std::move(rest));
    tokens_.skipBraces();
  }

  void body(const Body& which) {
    Function& made = module_.functions[which.function];
    Scopes scopes(module_, names_, made);
    scopes.enter();
    for (std::size_t index = 0; index < which.parameters.size(); ++index) {
      const auto& [name, position] = which.parameters[index];
      const Operand parameter =
          made.isKernel ? Operand{{scopes.constant(addressOf(Space::Param, index))},
                                  Operand::Parameter,
                                  Space::Param}
                        : Operand{scopes.allocate(made.signature.parameters[index], position)};
      made.parameterSlots.push_back(parameter.slot);
      scopes.declare(std::string(name), position, parameter);
    }
    tokens_.place = which.place;
    Decoder decoder(tokens_, scopes, made);
    block(made, scopes, decoder);
    decoder.finish(tokens_.peek(-1));
  }

  [[nodiscard]] bool startsDeclaration() const {
    const std::string_view text = tokens_.peek().text;
    const std::string_view before = tokens_.peek(-1).text;
    const bool startsStatement = before == ";" || before == "{" || before == "}" || before == ":";
    return startsStatement && tokens_.peek(1).text != ":" &&
           (text == ".reg" || text == ".pred" || spaceOfDirective(text));
  }

  /// A name is visible throughout its scope, so the declarations are read first.
  void block(Function& made, Scopes& scopes, Decoder& decoder) {
    if (scopes.depth() > kMostScopes)
      tokens_.peek().reject(fmt::format("scopes at most {} deep", kMostScopes), kNotModelled);
    tokens_.expect("{");
    const std::size_t first = tokens_.place;
    while (tokens_.peek().text != "}") {
      if (startsDeclaration()) {
        local(made, scopes);
      } else if (tokens_.peek().text == "{") {
        tokens_.skipBraces();
      } else {
        tokens_.take();
      }
    }
    for (tokens_.place = first; !tokens_.accept("}");) {
      if (startsDeclaration()) {
        while (tokens_.take().text != ";") {
        }
      } else if (tokens_.peek().text == "{") {
        scopes.enter();
        block(made, scopes, decoder);
        scopes.leave();
      } else if (tokens_.peek(1).text == ":") {
        decoder.label();
      } else {
        decoder.instruction();
      }
    }
  }

  void local(Function& made, Scopes& scopes) {
    const Token& directive = tokens_.take();
    const std::optional<Space> space = spaceOfDirective(directive.text);
    if (!space) return registers(directive.text == ".pred" ? Shape{1} : registerShape(), scopes);
    if (space == Space::Global)
      directive.reject("a .global variable only outside functions", "pisa.declaration");
    Variable declared = variable(*space, Linkage::Internal);
    const std::string name = declared.name;
    const SourcePosition position = declared.position;
    if (space == Space::Private) {
      const Register address = scopes.allocate({32}, position);
      made.privates.push_back({address.slot, declared.sizeBytes});
      return scopes.declare(name, position, {address, Operand::Variable, *space});
    }
    declared.name = fmt::format("{} at {}:{}", name, position.line, position.column);
    scopes.declare(name, position, scopes.addressOfSymbol(declared.name, *space, position));
    module_.variables.push_back(std::move(declared));
  }

  void registers(Shape shape, Scopes& scopes) {
    do {
      const Token& base = tokens_.name("%");
      const auto declare = [&](const std::string& suffix) {
        scopes.declare(std::string(base.text) + suffix, base.position,
                       {scopes.allocate(shape, base.position)});
      };
      if (tokens_.accept("<")) {
        const std::size_t first = tokens_.number(0, maskOf(31));
        tokens_.expect("~");
        const std::size_t end = tokens_.number(first + 1, maskOf(32));
        tokens_.expect(">");
        rangeSlots_ += (end - first) * shape.slots();
        if (rangeSlots_ > kMostRangeSlots) {
          spec::fail(base.position, std::string(kNotModelled),
                     fmt::format("the ranges of a module can have {} register elements at most",
                                 kMostRangeSlots));
        }
        for (std::size_t index = first; index < end; ++index) declare(std::to_string(index));
      } else {
        declare("");
      }
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  Tokens tokens_;
  Module module_;
  SymbolTable names_;
  std::size_t rangeSlots_ = 0;
  std::vector<Body> bodies_;
};

}  // namespace

Module parseModule(std::string_view text, const std::string& file) {
  try {
    return ModuleParser(text, file).parse();
  } catch (const spec::ProgramError& error) {
    throw ModuleError(file, error.diagnostic());
  }
}

}  // namespace tilecert::targets::pisa
