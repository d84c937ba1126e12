#include "pto/tensor.hpp"

#include <fmt/format.h>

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

}  // namespace

spec::Layout layoutOf(pto::Layout layout, const Site& site) {
  using enum spec::Layout;
  switch (layout) {
    case pto::Layout::ND: return ND;
    case pto::Layout::DN: return DN;
    case pto::Layout::NZ: return NZ;
    case pto::Layout::MX_A_ND: return MxAND;
    case pto::Layout::MX_A_DN: return MxADN;
    case pto::Layout::MX_A_ZZ: return MxAZZ;
    case pto::Layout::MX_B_ND: return MxBND;
    case pto::Layout::MX_B_DN: return MxBDN;
    case pto::Layout::MX_B_NN: return MxBNN;
    case pto::Layout::NC1HWC0: return NC1HWC0;
    case pto::Layout::GNC1HWC0: return GNC1HWC0;
    case pto::Layout::NCHW: return NCHW;
    case pto::Layout::GNCHW: return GNCHW;
    case pto::Layout::NHWC: return NHWC;
    case pto::Layout::NDC1HWC0: return NDC1HWC0;
    case pto::Layout::NCDHW: return NCDHW;
    case pto::Layout::FRACTAL_Z: return FractalZ;
    case pto::Layout::FRACTAL_Z_3D: return FractalZ3D;
    default: refuse(site, "not-modelled", "the layouts SCALE, HIF4 and S16S8 are not modelled");
  }
}

spec::View operandOf(const pto::front::AnyTensor& tensor, Core& core, const Site& site) {
  spec::View view{.dtype = dtypeOf(tensor.element, site), .layout = layoutOf(tensor.order, site)};
  if (!suitsViews(layoutOf(tensor.order, site)))
    refuse(site, "not-modelled", "tensors in a layout of six dimensions are not modelled");
  std::ranges::transform(tensor.extents, view.shape.begin(), spec::saturated);
  std::ranges::transform(tensor.strideElements, view.strideElements.begin(), spec::saturated);
  if (const std::int64_t least = std::ranges::min(view.shape); least < 0)
    refuse(site, "structure.type", fmt::format("expected an extent of 0 or more, found {}", least));

  const auto [name, offsets] = boundsOf(tensor.start, reachOf(view));
  // A view begins a whole number of elements into its buffer.
  const std::int64_t units = -offsets.begin / bytesOf(view.dtype);
  view.offsetElements = isPacked(view.dtype) ? 2 * units : units;
  const std::int64_t begin = -units * bytesOf(view.dtype);
  auto* start = static_cast<std::uint8_t*>(const_cast<void*>(tensor.start));
  std::vector<interpreter::GlobalBuffer>& buffers = core.machine().buffers;
  view.buffer = buffers.size();
  buffers.push_back({name, {start + begin, start + std::max(begin, offsets.end)}});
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
