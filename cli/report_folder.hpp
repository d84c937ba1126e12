#pragma once

#include <filesystem>

#include "conformance/results/results.hpp"

namespace tilecert::cli {

/// The folder that `test` writes. An earlier report in it stays whole until the new one is, and
/// nothing that tilecert did not write is replaced.
class ReportFolder {
 public:
  /// Throws `InputError` if a file of someone else's is in the way, or another run is writing here.
  explicit ReportFolder(std::filesystem::path path);
  ReportFolder(const ReportFolder&) = delete;
  ReportFolder& operator=(const ReportFolder&) = delete;
  ~ReportFolder();

  /// Where the run puts its `failures/`.
  [[nodiscard]] std::filesystem::path staging() const { return path_ / ".tilecert" / "staging"; }
  void publish(const conformance::Results& results) const;

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace tilecert::cli
