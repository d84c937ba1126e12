#pragma once

#include <cstddef>

#include "pto/front/overload.hpp"

namespace pto {

template <class... Types>
void TASSIGN(front::Output tile, std::int64_t addressBytes) {
  front::assign(tile, addressBytes);
}

/// Places a tile on the `data()` of another.
template <class Tile = void, class Pointer>
  requires std::is_pointer_v<Pointer>
void TASSIGN(front::Output tile, Pointer address) {
  front::assign(tile, reinterpret_cast<std::intptr_t>(address));
}

template <std::size_t AddressBytes, class... Types>
void TASSIGN(front::Output tile) {
  front::assign(tile, static_cast<std::int64_t>(AddressBytes));
}

template <class Tensor, class... Types>
  requires std::is_base_of_v<front::AnyTensor, Tensor>
void TASSIGN(Tensor& tensor, typename Tensor::DType* pointer) {
  tensor.start = pointer;
}

template <class... Types, WaitEvent... Events>
RecordEvent TLOAD(front::Output dst, const front::AnyTensor& src, const Events&... /*events*/) {
  static const front::Overload overload("tload", "dst src");
  return overload(dst.site, {dst, src});
}

template <class... Types>
RecordEvent TPREFETCH(front::Output dst, const front::AnyTensor& src) {
  static const front::Overload overload("tprefetch", "dst src");
  return overload(dst.site, {dst, src});
}

template <class Tile = void, class Tensor = void, AtomicType Atomic = AtomicType::AtomicNone,
          ReluPreMode Relu = ReluPreMode::NoRelu, WaitEvent... Events>
RecordEvent TSTORE(front::Located<front::AnyTensor> dst, front::Input src,
                   const Events&... /*events*/) {
  static const front::Overload overload("tstore", "dst src atomicType reluPreMode");
  return overload(dst.site, {dst, src, Atomic, Relu});
}

template <STPhase Phase, class Tile = void, class Tensor = void,
          AtomicType Atomic = AtomicType::AtomicNone, ReluPreMode Relu = ReluPreMode::NoRelu,
          WaitEvent... Events>
RecordEvent TSTORE(front::Located<front::AnyTensor> dst, front::Input src,
                   const Events&... /*events*/) {
  static const front::Overload overload("tstore", "dst src atomicType reluPreMode");
  return overload(dst.site, {dst, src, Atomic, Relu});
}

}  // namespace pto
