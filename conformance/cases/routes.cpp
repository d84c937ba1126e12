#include "conformance/cases/routes.hpp"

#include "conformance/cases/buffers.hpp"

namespace tilecert::conformance {
namespace {

using spec::DType;
using spec::Extent;
using spec::Layout;
using spec::Location;

/// The type whose image in global memory fills a tile. Loads to Mat make the boxes themselves, and
/// a ZN tile in Vec is reached only through its bytes.
spec::TileType loadedAs(spec::TileType type) {
  if (type.location == Location::Mat && isBoxed(type.layout))
    type.layout = type.layout == Layout::NZ ? Layout::ND : Layout::DN;
  if (type.layout == Layout::ZN) type.layout = Layout::ND;
  return type;
}

DType inputTypeFor(DType accumulator) { return isFloat(accumulator) ? DType::F32 : DType::I8; }

}  // namespace

spec::View imageOf(const spec::TileType& type, Extent region) {
  const auto [rows, cols] = type.capacity;
  if (type.layout == Layout::DN)
    return {type.dtype, Layout::DN, {1, 1, 1, region.rows, region.cols}, {0, 0, 0, 1, rows}};
  if (type.layout != Layout::NZ || type.location == Location::Acc) {
    return {type.dtype, Layout::ND, {1, 1, 1, region.rows, region.cols}, {0, 0, 0, cols, 1}};
  }
  const Extent box = type.box();
  return {type.dtype,
          Layout::NZ,
          {1, region.cols / box.cols, region.rows / box.rows, box.rows, box.cols},
          {rows * cols, rows * box.cols, box.rows * box.cols, box.cols, 1}};
}

ValueStream Contents::values(const Case& tuple, DType dtype, Extent extent) const {
  Flavour chosen = flavour.value_or(tuple.flavour);
  if (tame && !flavour && isFloat(dtype) && chosen != Flavour::Exact) chosen = Flavour::Plain;
  ValueStream made(chosen, dtype, tuple.seed, stream, std::max(extent.rows, extent.cols));
  made.evenPadding = tuple.evenPadding;
  made.divides = divides;
  return made;
}

Spot Routes::helper(const std::string& name, Location location, DType dtype, Extent capacity) {
  spec::TileType type{
      .location = location, .dtype = dtype, .capacity = capacity, .valid = capacity};
  if (location != Location::Vec && capacity.rows > 1)
    type.layout = location == Location::Right ? Layout::ZN : Layout::NZ;
  if (location == Location::Acc) type.fractalBytes = 1024;
  std::int64_t& next = begin_[static_cast<std::size_t>(location)];
  const std::int64_t address =
      spec::roundUp(next, location == Location::Vec ? spec::kBlockBytes : type.fractalBytes);
  next = address + type.sizeBytes();
  if (next > end_[static_cast<std::size_t>(location)])
    throw Unobservable("its helper tiles do not fit");
  return {name, profile_.normalised(type), address};
}

Routes::Image Routes::image(const Spot& spot, const spec::TileType& seenAs,
                            const Contents& contents) {
  Parameter parameter{.value = {}, .isInput = contents.valid && !contents.flavour};
  if (const auto& valid = contents.valid) {
    parameter.window = [seenAs, valid = *valid](const Case& tuple) {
      return imageOf(seenAs, {valid.rows.of(tuple), valid.cols.of(tuple)});
    };
  }
  const spec::View whole = imageOf(seenAs, seenAs.capacity);
  parameter.value = [whole, contents, window = parameter.window](const Case& tuple) {
    const spec::View used = window ? window(tuple) : whole;
    return makeBuffer(whole, window ? &used : nullptr,
                      contents.values(tuple, whole.dtype, used.extent()));
  };
  const ValueId pointer =
      builder_.argument(spot.name, spec::PointerType{seenAs.dtype}, std::move(parameter));
  std::vector<Index> shape;
  std::vector<Index> strides;
  for (std::size_t dimension = whole.layout == Layout::NZ ? 0 : 3; dimension < spec::kViewRank;
       ++dimension) {
    shape.push_back(builder_.constant(whole.shape[dimension]));
    strides.push_back(builder_.constant(whole.strideElements[dimension]));
  }
  return {pointer, builder_.tensor(pointer, whole.layout.value_or(Layout::ND), shape, strides)};
}

ValueId Routes::window(const Image& image, const spec::TileType& seenAs, const Region& region) {
  std::vector<Index> sizes{region.rows, region.cols};
  if (imageOf(seenAs, {}).layout == Layout::NZ) {
    const Extent box = seenAs.box();
    const auto boxes = [&](const char* name, const Index& extent, std::int64_t unit) {
      return builder_.index(name, extent.constant != spec::kUnknown,
                            [of = extent.of, unit](const Case& tuple) { return of(tuple) / unit; });
    };
    sizes = {builder_.constant(1), boxes("box_cols", region.cols, box.cols),
             boxes("box_rows", region.rows, box.rows), builder_.constant(box.rows),
             builder_.constant(box.cols)};
  }
  return builder_.window(image.tensor, std::vector(sizes.size(), builder_.constant(0)), sizes);
}

Routes::Image Routes::load(const Spot& spot, const Contents& contents) {
  const spec::TileType seenAs = loadedAs(spot.type);
  const Region whole = builder_.region(spot.type.capacity);
  Spot target = spot;
  target.type.pad = spec::Pad::Null;
  if (spot.type.location == Location::Vec) target.type.layout = seenAs.layout;
  Image made = image(spot, seenAs, contents);
  made.wholeWindow = window(made, seenAs, whole);
  // Giving it the very type of the operand spares a C++ compiler a class per operand.
  Region declared = whole;
  if (spot.type.valid.rows == spec::kUnknown)
    declared.rows.constant = declared.cols.constant = spec::kUnknown;
  made.wholeTile = builder_.tile(spot.name + "_whole", target, declared);
  builder_.instruction("tload", {made.wholeWindow, made.wholeTile});
  return spot.type.location == Location::Mat && isBoxed(spot.type.layout)
             ? Image{.wholeTile = made.wholeTile}
             : made;
}

/// An f32 accumulator is the identity times the data. No i8 product is that wide, so an i32 one is
/// any product at all.
void Routes::fillAccumulator(const Spot& spot, const Contents& contents) {
  const DType input = inputTypeFor(spot.type.dtype);
  const auto [rows, cols] = spot.type.capacity;
  const std::int64_t depth = isFloat(input) ? rows : 32;
  const ValueId left = filledTile(helper(spot.name + "_left", Location::Left, input, {rows, depth}),
                                  builder_.region({rows, depth}),
                                  isFloat(input) ? Flavour::Identity : Flavour::Bits);
  const Image right = fill(helper(spot.name + "_right", Location::Right, input, {depth, cols}),
                           {builder_.region({depth, cols}), {}, true, contents.stream});
  builder_.instruction("tmatmul",
                       {left, right.wholeTile,
                        builder_.tile(spot.name + "_whole", spot, builder_.region({rows, cols}))});
}

Routes::Image Routes::fill(const Spot& spot, const Contents& contents) {
  switch (profile_.buffer(spot.type.location).wayIn) {
    case spec::Route::Load: return load(spot, contents);
    case spec::Route::Move: {
      const ValueId staged =
          load(helper(spot.name, Location::Mat, spot.type.dtype, spot.type.capacity), contents)
              .wholeTile;
      const ValueId whole =
          builder_.tile(spot.name + "_moved", spot, builder_.region(spot.type.capacity));
      builder_.instruction("tmov", {staged, whole});
      return {.wholeTile = whole};
    }
    case spec::Route::Matmul: fillAccumulator(spot, contents); return {};
    default: throw Unobservable("the profile has no way into one of its tiles");
  }
}

ValueId Routes::filledTile(const Spot& spot, const Region& valid, Flavour flavour) {
  const ValueId whole = fill(spot, {valid, flavour, false, freshStream()}).wholeTile;
  const bool isWhole = Extent{valid.rows.constant, valid.cols.constant} == spot.type.capacity;
  return isWhole ? whole : builder_.tile(spot.name + "_tile", spot, valid);
}

bool Routes::drainsByMatmul(const spec::TileType& type, bool hasWholeBoxes) const {
  if (type.location == Location::Mat && isBoxed(type.layout) &&
      (type.layout != Layout::NZ || !hasWholeBoxes))
    return true;
  return profile_.buffer(type.location).wayOut != spec::Route::Store;
}

/// Multiplies by the identity, or adds a bias to a product of zeros.
void Routes::drainByMatmul(const Spot& spot, ValueId tile, const Region& valid) {
  const auto [rows, cols] = spot.type.capacity;
  const DType dtype = spot.type.dtype;
  const Location location = spot.type.location;
  if (location != Location::Bias &&
      (!isBoxed(spot.type.layout) || (!isFloat(dtype) && dtype != DType::I8))) {
    throw Unobservable("the matrix unit cannot read its result");
  }
  const Spot product = helper("product", Location::Acc, isFloat(dtype) ? DType::F32 : DType::I32,
                              {spec::roundUp(rows, 16), cols});
  const ValueId result = builder_.tile("product_tile", product, valid);
  if (location == Location::Bias) {
    const Index depth = builder_.constant(32);
    const ValueId a =
        filledTile(helper("zeros_left", Location::Left, inputTypeFor(dtype), {16, 32}),
                   {valid.rows, depth}, Flavour::Zeros);
    const ValueId b =
        filledTile(helper("zeros_right", Location::Right, inputTypeFor(dtype), {32, cols}),
                   {depth, valid.cols}, Flavour::Zeros);
    builder_.instruction("tmatmul_bias", {a, b, tile, result});
  } else if (location == Location::Right) {
    const ValueId identity = filledTile(helper("identity", Location::Left, dtype, {rows, rows}),
                                        {valid.rows, valid.rows}, Flavour::Identity);
    builder_.instruction("tmatmul", {identity, tile, result});
  } else {
    const ValueId identity = filledTile(helper("identity", Location::Right, dtype, {cols, cols}),
                                        {valid.cols, valid.cols}, Flavour::Identity);
    ValueId left = tile;
    if (location != Location::Left) {
      left = builder_.tile("left_tile", helper("left", Location::Left, dtype, {rows, cols}), valid);
      builder_.instruction("tmov", {tile, left});
    }
    builder_.instruction("tmatmul", {left, identity, result});
  }
  drain(product, result, valid, false, {});
}

void Routes::drain(const Spot& spot, ValueId tile, const Region& valid, bool hasWholeBoxes,
                   Image image) {
  if (drainsByMatmul(spot.type, hasWholeBoxes)) return drainByMatmul(spot, tile, valid);
  spec::TileType seenAs = spot.type;
  if (seenAs.layout == Layout::ZN) {
    seenAs.layout = Layout::ND;
    tile = builder_.tile(spot.name + "_bytes", {spot.name, seenAs, spot.addressBytes}, valid);
  }
  if (image.tensor == spec::kNoValue)
    image =
        this->image({spot.name + "_out", seenAs}, seenAs, {.valid = {}, .stream = freshStream()});
  builder_.parameter(image.pointer).isResult = true;
  builder_.instruction("tstore", {tile, window(image, seenAs, valid)});
}

}  // namespace tilecert::conformance
