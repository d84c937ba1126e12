#include "cli/report_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "reports/formats.hpp"
#include "spec/core/errors.hpp"
#include "spec/core/text.hpp"

namespace tilecert::cli {
namespace {

namespace fs = std::filesystem;

struct Output {
  const char* name;
  std::string (*render)(const conformance::Results&);
};

constexpr std::array<Output, 6> kOutputs{{{"failures", nullptr},
                                          {"results.json", conformance::toJson},
                                          {"matrix.csv", reports::matrixCsv},
                                          {"matrix.md", reports::matrixMarkdown},
                                          {"junit.xml", reports::junitXml},
                                          {"index.html", reports::indexHtml}}};

}  // namespace

ReportFolder::ReportFolder(fs::path path) : path_(std::move(path)) {
  const fs::path own = staging().parent_path();
  // The mark is left only by a run that finished, so a failed one lays claim to nothing.
  for (const Output& output : kOutputs) {
    if (!fs::exists(own / "published") && fs::exists(fs::symlink_status(path_ / output.name))) {
      throw spec::InputError(
          (path_ / output.name).string(),
          "tilecert did not write this, and will not replace it; choose another --out");
    }
  }
  std::error_code error;
  if (fs::create_directories(own, error); error)
    throw spec::InputError(path_.string(), "cannot make this folder: " + error.message());
  lock_ = open((own / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw spec::InputError(path_.string(), "another run is writing here; choose another --out");
  }
  fs::remove_all(staging());
  fs::create_directories(staging() / "failures");
}

ReportFolder::~ReportFolder() {
  std::error_code ignored;
  fs::remove_all(staging(), ignored);
  close(lock_);
}

void ReportFolder::publish(const conformance::Results& results) const {
  for (const Output& output : kOutputs) {
    if (output.render != nullptr) spec::writeFile(staging() / output.name, output.render(results));
  }
  spec::writeFile(staging().parent_path() / "published", "");
  fs::remove_all(path_ / "failures");
  for (const Output& output : kOutputs) fs::rename(staging() / output.name, path_ / output.name);
}

}  // namespace tilecert::cli
