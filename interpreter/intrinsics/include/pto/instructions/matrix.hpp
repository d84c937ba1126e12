#pragma once

#include "pto/front/overload.hpp"

namespace pto {

template <class... Types, WaitEvent... Events>
RecordEvent TMATMUL(front::Output dst, front::Input a, front::Input b,
                    const Events&... /*events*/) {
  static const front::Overload overload("tmatmul", "dst a b");
  return overload(dst.site, {dst, a, b});
}

template <AccPhase Phase, class... Types, WaitEvent... Events>
RecordEvent TMATMUL(front::Output dst, front::Input a, front::Input b,
                    const Events&... /*events*/) {
  static const front::Overload overload("tmatmul", "dst a b");
  return overload(dst.site, {dst, a, b});
}

template <class... Types, WaitEvent... Events>
RecordEvent TMATMUL_ACC(front::Output dst, front::Input acc, front::Input a, front::Input b,
                        const Events&... /*events*/) {
  static const front::Overload overload("tmatmul_acc", "dst acc a b");
  return overload(dst.site, {dst, acc, a, b});
}

template <AccPhase Phase, class... Types, WaitEvent... Events>
RecordEvent TMATMUL_ACC(front::Output dst, front::Input acc, front::Input a, front::Input b,
                        const Events&... /*events*/) {
  static const front::Overload overload("tmatmul_acc", "dst acc a b");
  return overload(dst.site, {dst, acc, a, b});
}

template <class... Types, WaitEvent... Events>
RecordEvent TMATMUL_ACC(front::Output dst, front::Input a, front::Input b,
                        const Events&... /*events*/) {
  static const front::Overload overload("tmatmul_acc", "dst a b");
  return overload(dst.site, {dst, a, b});
}

template <AccPhase Phase, class... Types, WaitEvent... Events>
RecordEvent TMATMUL_ACC(front::Output dst, front::Input a, front::Input b,
                        const Events&... /*events*/) {
  static const front::Overload overload("tmatmul_acc", "dst a b");
  return overload(dst.site, {dst, a, b});
}

template <class... Types, WaitEvent... Events>
RecordEvent TMATMUL_BIAS(front::Output dst, front::Input a, front::Input b, front::Input bias,
                         const Events&... /*events*/) {
  static const front::Overload overload("tmatmul_bias", "dst a b bias");
  return overload(dst.site, {dst, a, b, bias});
}

template <AccPhase Phase, class... Types, WaitEvent... Events>
RecordEvent TMATMUL_BIAS(front::Output dst, front::Input a, front::Input b, front::Input bias,
                         const Events&... /*events*/) {
  static const front::Overload overload("tmatmul_bias", "dst a b bias");
  return overload(dst.site, {dst, a, b, bias});
}

}  // namespace pto
