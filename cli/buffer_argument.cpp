#include "cli/buffer_argument.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "cli/npy.hpp"
#include "spec/core/errors.hpp"
#include "spec/core/text.hpp"

namespace tilecert::cli {
namespace {

constexpr std::size_t kLimitGib = 16;

[[noreturn]] void rejectWithErrno(const std::string& place, std::string_view action) {
  throw spec::InputError(
      place, fmt::format("cannot {} it: {}", action, std::generic_category().message(errno)));
}

std::string_view asText(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

void BufferArgument::map(const std::string& given, int file, std::size_t sizeBytes) {
  if (sizeBytes > kLimitGib << 30)
    throw spec::InputError(given, fmt::format("a buffer can have {} GiB at most", kLimitGib));
  if (sizeBytes == 0) return;
  void* memory = mmap(nullptr, sizeBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
  if (memory == MAP_FAILED) rejectWithErrno(given, "map");
  mapping_ = {memory, [sizeBytes](void* start) { munmap(start, sizeBytes); }};
  bytes_ = {static_cast<std::uint8_t*>(memory), sizeBytes};
}

BufferArgument::BufferArgument(const std::string& given, spec::DType dtype) {
  if (given.starts_with("zeros:")) {
    const auto elements = spec::parseNumber<std::size_t>(std::string_view(given).substr(6));
    if (!elements) throw spec::InputError(given, "expected a number of elements after 'zeros:'");
    map(given, -1, std::min(*elements, (kLimitGib << 30) + 1) * bytesOf(dtype));
    npyHeader_ = npyHeader(dtype, *elements);
    return;
  }
  const std::string extension = spec::lowerCase(std::filesystem::path(given).extension().string());
  if (extension == ".npz") throw spec::InputError(given, kNpzAdvice);
  if (extension != ".npy" && extension != ".bin") {
    throw spec::InputError(
        given,
        fmt::format("expected FILE.npy, FILE.bin or zeros:N for a pointer to {}", nameOf(dtype)));
  }
  // Opening a pipe would wait for its writer.
  if (std::error_code unknown; is_other(std::filesystem::status(given, unknown)) ||
                               std::filesystem::is_directory(given, unknown))
    throw spec::InputError(given, "expected a file, found a folder, a pipe or a device");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(given.c_str(), "rb"),
                                                             std::fclose);
  if (!file) rejectWithErrno(given, "read");
  map(given, fileno(file.get()), std::filesystem::file_size(given));
  if (extension == ".npy") {
    npyHeader_ = asText(bytes_.first(npyHeaderBytes(asText(bytes_), dtype, given)));
    bytes_ = bytes_.subspan(npyHeader_.size());
  } else if (asText(bytes_).starts_with(kNpyMagic)) {
    throw spec::InputError(given,
                           "expected raw elements, found a .npy file; rename it to FILE.npy");
  } else if (bytes_.size() % bytesOf(dtype) != 0) {
    throw spec::InputError(given, fmt::format("expected whole {} elements, found {} bytes",
                                              nameOf(dtype), bytes_.size()));
  }
}

std::filesystem::path BufferArgument::save(const std::filesystem::path& stem) const {
  const std::string path = stem.string() + (npyHeader_.empty() ? ".bin" : ".npy");
  // The path may be that of a mapped input, which must stay whole until all are saved.
  const std::string partial = fmt::format("{}.{}.partial", path, getpid());
  std::ofstream file(partial, std::ios::binary);
  file << npyHeader_ << asText(bytes_);
  file.close();
  if (!file) {
    const int cause = errno;
    std::remove(partial.c_str());
    errno = cause;
    rejectWithErrno(path, "write");
  }
  std::filesystem::rename(partial, path);
  return path;
}

}  // namespace tilecert::cli
