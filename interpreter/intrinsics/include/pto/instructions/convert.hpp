#pragma once

#include "pto/front/overload.hpp"

namespace pto {

template <class... Types, WaitEvent... Events>
RecordEvent TCVT(front::Output dst, front::Input src, RoundMode rounding,
                 const Events&... /*events*/) {
  static const front::Overload overload("tcvt", "dst src rmode");
  return overload(dst.site, {dst, src, rounding});
}

template <class... Types, WaitEvent... Events>
RecordEvent TCVT(front::Output dst, front::Input src, RoundMode rounding, SaturationMode saturation,
                 const Events&... /*events*/) {
  static const front::Overload overload("tcvt", "dst src rmode sat_mode");
  return overload(dst.site, {dst, src, rounding, saturation});
}

template <class... Types, WaitEvent... Events>
RecordEvent TCVT(front::Output dst, front::Input src, front::AnyTile& tmp, RoundMode rounding,
                 const Events&... /*events*/) {
  static const front::Overload overload("tcvt", "dst src tmp rmode");
  return overload(dst.site, {dst, src, tmp, rounding});
}

template <class... Types, WaitEvent... Events>
RecordEvent TCVT(front::Output dst, front::Input src, front::AnyTile& tmp, RoundMode rounding,
                 SaturationMode saturation, const Events&... /*events*/) {
  static const front::Overload overload("tcvt", "dst src tmp rmode sat_mode");
  return overload(dst.site, {dst, src, tmp, rounding, saturation});
}

template <class... Types, WaitEvent... Events>
RecordEvent TDEQUANT(front::Output dst, front::Input src, front::Input scale, front::Input offset,
                     const Events&... /*events*/) {
  static const front::Overload overload("tdequant", "dst src scale offset");
  return overload(dst.site, {dst, src, scale, offset});
}

}  // namespace pto
