#include "pto/tensor.hpp"

#include <fmt/core.h>

#include <list>
#include <mutex>

#include "interpreter/intrinsics/operands.hpp"
#include "pto/checking.hpp"

namespace tilecert::intrinsics {
namespace {

struct Registration {
  const RegisteredBuffer* owner;
  std::string name;
  spec::ByteRange addresses;
};

struct Registry {
  std::mutex mutex;
  std::list<Registration> buffers;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

/// What bounds a view, as offsets from its pointer.
struct Bounds {
  std::string_view name;
  spec::ByteRange offsets;
};

/// The buffer that holds the view's pointer, or else one that it reaches into. Without either,
/// the view is trusted.
Bounds boundsOf(const void* start, spec::ByteRange reach) {
  if (start == nullptr) return {"nullptr", {}};
  const auto address = reinterpret_cast<std::intptr_t>(start);
  const std::scoped_lock lock(registry().mutex);
  for (const spec::ByteRange probe : {spec::ByteRange{0, 1}, reach}) {
    for (const Registration& buffer : registry().buffers) {
      const spec::ByteRange offsets{buffer.addresses.begin - address,
                                    buffer.addresses.end - address};
      if (offsets.begin < probe.end && probe.begin < offsets.end) return {buffer.name, offsets};
    }
  }
  return {"gm", reach};
}

spec::Layout layoutOf(pto::Layout layout, const Site& site) {
  switch (layout) {
    case pto::Layout::ND: return spec::Layout::ND;
    case pto::Layout::DN: return spec::Layout::DN;
    case pto::Layout::NZ: return spec::Layout::NZ;
    default: refuse(site, "not-modelled", "expected a tensor whose layout is ND, DN or NZ");
  }
}

}  // namespace

spec::View operandOf(const pto::front::AnyTensor& tensor, Core& core, const Site& site) {
  spec::View view{.dtype = dtypeOf(tensor.element, site), .layout = layoutOf(tensor.order, site)};
  std::ranges::transform(tensor.extents, view.shape.begin(), spec::saturated);
  std::ranges::transform(tensor.strideElements, view.strideElements.begin(), spec::saturated);
  if (const std::int64_t least = std::ranges::min(view.shape); least < 0)
    refuse(site, "structure.type", fmt::format("expected an extent of 0 or more, found {}", least));

  const auto [name, offsets] = boundsOf(tensor.start, reachOf(view));
  // A view begins a whole number of elements into its buffer.
  view.offsetElements = -offsets.begin / bytesOf(view.dtype);
  const std::int64_t begin = -view.offsetElements * bytesOf(view.dtype);
  auto* start = static_cast<std::uint8_t*>(const_cast<void*>(tensor.start));
  core.machine().buffers = {{name, {start + begin, start + std::max(begin, offsets.end)}}};
  return view;
}

}  // namespace tilecert::intrinsics

namespace tilecert {

RegisteredBuffer::RegisteredBuffer(const char* name, const void* data, std::size_t sizeBytes) {
  const auto address = reinterpret_cast<std::intptr_t>(data);
  auto& [mutex, buffers] = intrinsics::registry();
  const std::scoped_lock lock(mutex);
  buffers.push_front({this, name, {address, spec::plus(address, spec::saturated(sizeBytes))}});
}

RegisteredBuffer::~RegisteredBuffer() {
  auto& [mutex, buffers] = intrinsics::registry();
  const std::scoped_lock lock(mutex);
  buffers.remove_if([this](const auto& buffer) { return buffer.owner == this; });
}

}  // namespace tilecert

namespace pto::front {

Dimensions completed(const Dimensions& declared, std::initializer_list<std::int64_t> given) {
  Dimensions all = declared;
  std::size_t next = 0;
  for (std::size_t dimension = 0; dimension < all.size(); ++dimension) {
    if (declared[dimension] != DYNAMIC) continue;
    const std::size_t index = given.size() == all.size() ? dimension : next++;
    all[dimension] = index < given.size() ? std::data(given)[index] : 1;
  }
  return all;
}

}  // namespace pto::front
