#pragma once

#include <string>
#include <string_view>

#include "spec/core/dtype.hpp"

/// NumPy's .npy format, versions 1 to 3.
namespace tilecert::cli {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
inline constexpr std::string_view kNpzAdvice =
    "it is an archive of arrays (.npz); save each with numpy.save, and pass those";

/// Checks that a file holds a C-order array of the type, and gives the size of its header. NumPy
/// has no bf16, so any 2-byte integer or void type stands for it. Throws an `InputError` that names
/// `path`.
std::size_t npyHeaderBytes(std::string_view file, spec::DType dtype, const std::string& path);

/// The header of a one-dimensional array.
std::string npyHeader(spec::DType dtype, std::size_t elements);

}  // namespace tilecert::cli
