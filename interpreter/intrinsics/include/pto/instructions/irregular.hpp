#pragma once

#include "pto/front/overload.hpp"

namespace pto {

template <class... Types, WaitEvent... Events>
RecordEvent TPARTADD(front::Output dst, front::Input src0, front::Input src1,
                     const Events&... /*events*/) {
  static const front::Overload overload("tpartadd", "dst src0 src1");
  return overload(dst.site, {dst, src0, src1});
}

template <class... Types, WaitEvent... Events>
RecordEvent TPARTMUL(front::Output dst, front::Input src0, front::Input src1,
                     const Events&... /*events*/) {
  static const front::Overload overload("tpartmul", "dst src0 src1");
  return overload(dst.site, {dst, src0, src1});
}

template <class... Types, WaitEvent... Events>
RecordEvent TPARTMAX(front::Output dst, front::Input src0, front::Input src1,
                     const Events&... /*events*/) {
  static const front::Overload overload("tpartmax", "dst src0 src1");
  return overload(dst.site, {dst, src0, src1});
}

template <class... Types, WaitEvent... Events>
RecordEvent TPARTMIN(front::Output dst, front::Input src0, front::Input src1,
                     const Events&... /*events*/) {
  static const front::Overload overload("tpartmin", "dst src0 src1");
  return overload(dst.site, {dst, src0, src1});
}

template <class... Types, WaitEvent... Events>
RecordEvent TPARTARGMAX(front::Output value, front::Input src0, front::Input src1,
                        front::AnyTile& dst, front::Input index0, front::Input index1,
                        const Events&... /*events*/) {
  static const front::Overload overload("tpartargmax", "value dst src0 src1 index0 index1");
  return overload(value.site, {value, dst, src0, src1, index0, index1});
}

template <class... Types, WaitEvent... Events>
RecordEvent TPARTARGMIN(front::Output value, front::Input src0, front::Input src1,
                        front::AnyTile& dst, front::Input index0, front::Input index1,
                        const Events&... /*events*/) {
  static const front::Overload overload("tpartargmin", "value dst src0 src1 index0 index1");
  return overload(value.site, {value, dst, src0, src1, index0, index1});
}

template <class Dst, class Start, int Descending, WaitEvent... Events>
RecordEvent TCI(front::Output dst, front::Scalar start, const Events&... /*events*/) {
  static const front::Overload overload("tci", "dst scalar descending");
  return overload(dst.site, {dst, start, Descending != 0});
}

template <class Dst, class Tmp, class Start, int Descending, WaitEvent... Events>
RecordEvent TCI(front::Output dst, front::Scalar start, front::Input tmp,
                const Events&... /*events*/) {
  static const front::Overload overload("tci", "dst scalar tmp descending");
  return overload(dst.site, {dst, start, tmp, Descending != 0});
}

template <class Dst, int IsUpper, WaitEvent... Events>
RecordEvent TTRI(front::Output dst, int diagonal, const Events&... /*events*/) {
  static const front::Overload overload("ttri", "dst diagonal upperOrLower");
  return overload(dst.site, {dst, front::Scalar(diagonal), IsUpper != 0});
}

}  // namespace pto
