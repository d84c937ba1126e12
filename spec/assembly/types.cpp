#include <utility>

#include "spec/assembly/types.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "spec/core/text.hpp"

namespace tilecert::spec {
namespace {

constexpr std::int64_t kLimitTileExtent = std::int64_t{1} << 24;
constexpr const char* kRule = "syntax.type";

enum class Order : std::uint8_t { NoneBox, RowMajor, ColMajor };
constexpr auto kOrderNames =
    std::to_array<std::string_view>({"none_box", "row_major", "col_major"});
constexpr Words namesOf(Order /*tag*/) { return kOrderNames; }

/// Takes the assembler's `row_major` and the manual's `RowMajor` alike.
template <class Enum>
Enum keyword(Cursor& cursor) {
  const auto plain = [](std::string_view word) {
    std::string text = lowerCase(word);
    std::erase(text, '_');
    return text;
  };
  const Words words = namesOf(Enum{});
  auto found = std::ranges::find(words, cursor.peekWord());
  if (found == words.end()) found = std::ranges::find(words, plain(cursor.peekWord()), plain);
  if (found == words.end())
    cursor.expected(fmt::format("one of {}", fmt::join(words, ", ")), kRule);
  cursor.word("");
  return static_cast<Enum>(found - words.begin());
}

DType parseDType(Cursor& cursor, bool elementsOnly) {
  std::string word(cursor.peekWord());
  if (word.starts_with("si")) word.erase(0, 1);
  if (word.starts_with('u') && !word.starts_with("ui")) word.insert(1, "i");
  if (const auto dtype = named<DType>(word); dtype && (isElement(*dtype) || !elementsOnly)) {
    cursor.word("");
    return *dtype;
  }
  for (const std::string_view prefix :
       {"f8", "f4", "f64", "hif8", "i4", "memref", "vector", "tensor"}) {
    if (word.starts_with(prefix))
      throw NotModelled(cursor.position(), fmt::format("the type {} is not modelled", word));
  }
  cursor.expected(elementsOnly ? "an element type" : "a type", kRule);
}

std::int64_t extentOrUnknown(Cursor& cursor, std::int64_t limit) {
  return cursor.accept("?") ? kUnknown : cursor.integer(limit);
}

/// A tile type as it is read, in any of its spellings.
class TileTypeReader {
 public:
  explicit TileTypeReader(Cursor& cursor) : cursor_(cursor) {}

  TileType read() {
    const SourcePosition start = cursor_.position();
    cursor_.list(">", [&] { entry(); });
    if (!hasDType_ || type_.capacity.rows <= 0 || type_.capacity.cols <= 0) {
      fail(start, kRule, "expected a tile with an element type and positive rows and columns");
    }
    type_.valid = {validRows_.value_or(type_.capacity.rows),
                   validCols_.value_or(type_.capacity.cols)};
    const bool byRows = outer_.value_or(Order::RowMajor) == Order::RowMajor;
    if (inner_ == Order::RowMajor) {
      type_.layout = byRows ? Layout::ZZ : Layout::NZ;
    } else if (inner_ == Order::ColMajor) {
      type_.layout = byRows ? Layout::ZN : Layout::NN;
    } else {
      type_.layout = byRows ? Layout::ND : Layout::DN;
    }
    return type_;
  }

 private:
  void entry() {
    if (cursor_.atNumber()) return extents();
    Cursor ahead = cursor_;
    const std::string_view word = ahead.word("a tile parameter");
    if (ahead.accept("=")) return keyed(word, ahead);
    if (!hasDType_ && named<Location>(lowerCase(word))) {
      type_.location = keyword<Location>(cursor_);
    } else if (!hasDType_) {
      element();
    } else if (!outer_) {
      outer_ = keyword<Order>(cursor_);
    } else if (!inner_) {
      inner_ = keyword<Order>(cursor_);
    } else if (!cursor_.acceptWord("None")) {  // the manual's word for the default fractal
      type_.pad = keyword<Pad>(cursor_);
    }
  }

  void element() {
    type_.dtype = parseDType(cursor_, true);
    hasDType_ = true;
  }

  /// `16x16xf32`, or one of the manual's rows, columns and fractal.
  void extents() {
    const std::int64_t number = cursor_.integer(kLimitTileExtent);
    if (cursor_.accept("x")) {
      type_.capacity = {number, cursor_.integer(kLimitTileExtent)};
      cursor_.expect("x");
      element();
    } else if (outer_) {
      type_.fractalBytes = number;
    } else {
      (type_.capacity.rows == 0 ? type_.capacity.rows : type_.capacity.cols) = number;
    }
  }

  void keyed(std::string_view key, const Cursor& afterKey) {
    const Cursor atKey = std::exchange(cursor_, afterKey);
    if (key == "loc") {
      type_.location = keyword<Location>(cursor_);
    } else if (key == "dtype") {
      element();
    } else if (key == "rows" || key == "cols") {
      (key == "rows" ? type_.capacity.rows : type_.capacity.cols) =
          cursor_.integer(kLimitTileExtent);
    } else if (key == "v_row" || key == "v_col") {
      (key == "v_row" ? validRows_ : validCols_) = extentOrUnknown(cursor_, kLimitTileExtent);
    } else if (key == "valid") {
      validRows_ = extentOrUnknown(cursor_, kLimitTileExtent);
      cursor_.expect("x");
      validCols_ = extentOrUnknown(cursor_, kLimitTileExtent);
    } else if (key == "blayout" || key == "slayout") {
      (key == "blayout" ? outer_ : inner_) = keyword<Order>(cursor_);
      if (outer_ == Order::NoneBox) afterKey.expected("row_major or col_major", kRule);
    } else if (key == "fractal") {
      type_.fractalBytes = cursor_.integer(kLimitTileExtent);
    } else if (key == "pad") {
      type_.pad = cursor_.atNumber() ? static_cast<Pad>(cursor_.integer(3)) : keyword<Pad>(cursor_);
    } else if (key == "compact") {
      if (cursor_.integer(3) != 0)
        throw NotModelled(atKey.position(), "compact tiles are not modelled");
    } else {
      atKey.expected("a tile parameter", kRule);
    }
  }

  Cursor& cursor_;
  TileType type_{.capacity = {0, 0}};
  bool hasDType_ = false;
  std::optional<std::int64_t> validRows_;
  std::optional<std::int64_t> validCols_;
  std::optional<Order> outer_;
  std::optional<Order> inner_;
};

ViewType parseViewType(Cursor& cursor, bool isPartition) {
  ViewType type{.rank = 0, .isPartition = isPartition};
  while (type.rank == 0 || cursor.atNumber() || cursor.peek() == '?') {
    if (type.rank++ == kViewRank) cursor.expected("at most five dimensions", kRule);
    std::ranges::rotate(type.shape, type.shape.begin() + 1);
    type.shape.back() = extentOrUnknown(cursor, kHuge);
    cursor.expect("x");
  }
  type.dtype = parseDType(cursor, true);
  cursor.expect(">");
  return type;
}

std::string spellExtent(std::int64_t extent) {
  return extent == kUnknown ? "?" : std::to_string(extent);
}

std::string spellTile(const TileType& type) {
  std::string text = fmt::format("!pto.tile_buf<{}, {}x{}x{}", nameOf(type.location),
                                 type.capacity.rows, type.capacity.cols, nameOf(type.dtype));
  if (type.valid != type.capacity) {
    text +=
        fmt::format(", valid={}x{}", spellExtent(type.valid.rows), spellExtent(type.valid.cols));
  }
  if (!isOuterRowMajor(type.layout)) text += ", blayout=col_major";
  if (isBoxed(type.layout))
    text += isInnerRowMajor(type.layout) ? ", slayout=row_major" : ", slayout=col_major";
  if (type.fractalBytes != 512) text += fmt::format(", fractal={}", type.fractalBytes);
  if (type.pad != Pad::Null) text += fmt::format(", pad={}", static_cast<int>(type.pad));
  return text + ">";
}

}  // namespace

Type parseType(Cursor& cursor, const TypeAliases& aliases) {
  const Cursor start = cursor;
  if (!cursor.accept("!")) return parseDType(cursor, false);
  const std::string_view name = cursor.word("a type");
  if (const auto alias = aliases.find(name); alias != aliases.end()) return alias->second;
  if (!name.starts_with("pto.")) start.expected("a type that has been declared", kRule);
  if (name == "pto.tile_buf" || name == "pto.tile") {
    cursor.expect("<");
    return TileTypeReader(cursor).read();
  }
  if (name == "pto.tensor_view" || name == "pto.partition_tensor_view") {
    cursor.expect("<");
    return parseViewType(cursor, name == "pto.partition_tensor_view");
  }
  if (name == "pto.ptr") {
    cursor.expect("<");
    const PointerType type{parseDType(cursor, true)};
    if (cursor.accept(",") && !cursor.acceptWord("gm")) {
      throw NotModelled(start.position(), "pointers outside global memory are not modelled");
    }
    cursor.expect(">");
    return type;
  }
  for (const std::string_view other :
       {"pipe", "event", "async_", "vreg", "mask", "memref", "align", "global"}) {
    if (name.substr(4).starts_with(other))
      throw NotModelled(start.position(), fmt::format("the type !{} is not modelled", name));
  }
  start.expected("a type", kRule);
}

std::string spell(const Type& type) {
  if (const auto* tile = std::get_if<TileType>(&type)) return spellTile(*tile);
  const std::string_view element = nameOf(dtypeOf(type));
  if (std::holds_alternative<PointerType>(type)) return fmt::format("!pto.ptr<{}>", element);
  const auto* view = std::get_if<ViewType>(&type);
  if (view == nullptr) return std::string(element);
  std::string shape;
  for (const std::int64_t extent : std::span(view->shape).last(view->rank))
    shape += spellExtent(extent) + "x";
  return fmt::format("!pto.{}tensor_view<{}{}>", view->isPartition ? "partition_" : "", shape,
                     element);
}

std::optional<Scalar> parseLiteral(std::string_view text, DType dtype) {
  if (dtype == DType::I1 && (text == "true" || text == "false"))
    return Scalar{dtype, true, text == "true" ? 1 : 0};
  const bool negative = text.starts_with('-');
  const std::string_view digits = text.substr(negative ? 1 : 0);
  const bool hexadecimal = digits.starts_with("0x");
  if (isFloat(dtype) && !hexadecimal) {
    const auto value = parseNumber<double>(text);
    return value ? std::optional(Scalar{dtype, true, 0, *value}) : std::nullopt;
  }
  const auto magnitude =
      parseNumber<std::uint64_t>(digits.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10);
  const std::uint64_t allOnes = ~std::uint64_t{0} >> (64 - bitsOf(dtype));
  if (!magnitude || *magnitude > (negative ? (allOnes / 2) + 1 : allOnes)) return std::nullopt;
  if (negative && (isFloat(dtype) || isUnsigned(dtype))) return std::nullopt;
  if (isFloat(dtype)) return Scalar{dtype, true, 0, realOfBits(dtype, *magnitude)};
  return Scalar{dtype, true, integerOfBits(dtype, negative ? -*magnitude : *magnitude)};
}

std::string spellLiteral(const Scalar& scalar) {
  if (scalar.dtype == DType::UI64)
    return std::to_string(static_cast<std::uint64_t>(scalar.integer));
  if (!isFloat(scalar.dtype)) return std::to_string(scalar.integer);
  if (std::isfinite(scalar.real)) {
    // MLIR wants a decimal point in every float.
    std::string text = fmt::format("{}", scalar.real);
    if (text.find('.') == std::string::npos)
      text.insert(std::min(text.find('e'), text.size()), ".0");
    return text;
  }
  std::uint32_t bits = std::isnan(scalar.real) ? 0x7fc00000 : 0x7f800000;
  if (scalar.dtype == DType::F16) bits = std::isnan(scalar.real) ? 0x7e000000 : 0x7c000000;
  if (std::signbit(scalar.real)) bits |= 0x80000000U;
  return fmt::format("0x{:X}", bits >> (32 - bitsOf(scalar.dtype)));
}

}  // namespace tilecert::spec
