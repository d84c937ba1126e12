#pragma once

#include "conformance/cases/program_builder.hpp"

namespace tilecert::conformance {

/// What a tile or buffer holds before the subject runs.
struct Contents {
  /// Empty for noise only.
  std::optional<Region> valid;
  /// Empty for the case's own.
  std::optional<Flavour> flavour{};
  /// The values pass through a matmul, which keeps only finite, normal floats intact.
  bool tame = false;
  std::size_t stream = 0;
  /// A division by zero has no result to judge, and may stop the target.
  bool divides = false;

  [[nodiscard]] ValueStream values(const Case& tuple, spec::DType dtype, spec::Extent extent) const;
};

/// Gets data into and out of any location, by the routes of the profile's table.
class Routes {
 public:
  Routes(ProgramBuilder& builder, const Case& signature, const Placement& placement)
      : builder_(builder),
        profile_(*signature.profile),
        begin_(placement.freeBeginBytes),
        end_(placement.freeEndBytes) {}

  /// Room for a helper tile. Throws `Unobservable` if there is none.
  Spot helper(const std::string& name, spec::Location location, spec::DType dtype,
              spec::Extent capacity);
  /// A stream that no operand and no other helper has.
  std::size_t freshStream() { return ++lastStream_; }

  /// How a tile was filled, so that it can be stored back the same way.
  struct Image {
    ValueId pointer = spec::kNoValue;
    ValueId tensor = spec::kNoValue;
    ValueId wholeWindow = spec::kNoValue;
    ValueId wholeTile = spec::kNoValue;
  };
  /// Fills every byte of a spot.
  Image fill(const Spot& spot, const Contents& contents);
  /// A helper tile, filled and declared with a valid region.
  ValueId filledTile(const Spot& spot, const Region& valid, Flavour flavour);

  /// Stores a tile's valid region as the result: into its own image, if it has one.
  void drain(const Spot& spot, ValueId tile, const Region& valid, bool hasWholeBoxes, Image image);
  [[nodiscard]] bool drainsByMatmul(const spec::TileType& type, bool hasWholeBoxes) const;

 private:
  Image image(const Spot& spot, const spec::TileType& seenAs, const Contents& contents);
  ValueId window(const Image& image, const spec::TileType& seenAs, const Region& region);
  Image load(const Spot& spot, const Contents& contents);
  void fillAccumulator(const Spot& spot, const Contents& contents);
  void drainByMatmul(const Spot& spot, ValueId tile, const Region& valid);

  ProgramBuilder& builder_;
  const spec::Profile& profile_;
  std::array<std::int64_t, spec::kLocationNames.size()> begin_;
  std::array<std::int64_t, spec::kLocationNames.size()> end_;
  std::size_t lastStream_ = 100;
};

}  // namespace tilecert::conformance
