#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "spec/core/dtype.hpp"

namespace tilecert::cli {

/// The memory behind a pointer argument of `run`. A file is mapped copy-on-write, so a kernel pays
/// only for the pages that it touches, and the file itself never changes.
class BufferArgument {
 public:
  /// `FILE.npy`, `FILE.bin` or `zeros:N`. Throws `InputError`.
  BufferArgument(const std::string& given, spec::DType dtype);

  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }
  /// Writes `<stem>.bin` if it came from one, and else `<stem>.npy`, and returns that path.
  [[nodiscard]] std::filesystem::path save(const std::filesystem::path& stem) const;

 private:
  void map(const std::string& given, int file, std::size_t sizeBytes);

  std::shared_ptr<void> mapping_;
  std::span<std::uint8_t> bytes_;
  /// Empty for a `.bin`.
  std::string npyHeader_;
};

}  // namespace tilecert::cli
