#include "targets/cxx/toolchain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "spec/core/text.hpp"
#include "targets/cxx/kernel_writer.hpp"

namespace tilecert::targets::cxx {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes kBuildTimeLimit{15};

std::map<std::string, std::string> runtimeFiles(const Description& description) {
  return {{"device.hpp", description.deviceHeader.empty()
                             ? std::string(embeddedRuntime("device.hpp"))
                             : fmt::format("#include \"{}\"\n", description.deviceHeader.string())},
          {"kernels.hpp", std::string(embeddedRuntime("kernels.hpp"))},
          {"prelude.hpp",
           fmt::format("{}#include \"device.hpp\"\n#include \"kernels.hpp\"\n", kKernelPreamble)},
          {"driver.cpp", std::string(embeddedRuntime("driver.cpp"))}};
}

}  // namespace

Toolchain::Toolchain(const Description& description, const spec::Profile& profile)
    : description_(description),
      compile_(description.forProfile(description.compile, profile)),
      link_(description.forProfile(description.link, profile)),
      launcher_(description.forProfile(description.launcher, profile)) {
  cache_ = std::make_unique<BuildCache>(identity());
  cache_->makeOnce("driver.o", [this] { prepare(); });
}

Completed Toolchain::runCompiler(const Command& arguments) const {
  Command command = compile_;
  command.insert(command.end(), arguments.begin(), arguments.end());
  return runCommand(command, description_.directory, kBuildTimeLimit);
}

void Toolchain::require(const Completed& done, std::string_view job) const {
  if (done.succeeded()) return;
  throw spec::InputError(description_.source, fmt::format("the compile command cannot {}: {}", job,
                                                          tidied(done.complaint())));
}

/// The preprocessor's output holds every header as the kernels will see it, wherever it was found.
/// Its line marks stay in, since a failed assertion quotes its place.
std::string Toolchain::identity() const {
  std::string text = fmt::format("{}\n{}\n{}", description_.directory.string(),
                                 fmt::join(compile_, "\n"), runCompiler({"--version"}).output);
  for (const auto& [name, contents] : runtimeFiles(description_)) {
    spec::writeFile(scratch_ / name, contents);
    text += contents;
  }
  const Completed preprocessed = runCompiler({"-E", "-dD", "-x", "c++", scratch_ / "prelude.hpp"});
  require(preprocessed, "read <pto/pto-inst.hpp>");
  return text + spec::replaced(preprocessed.output, (scratch_ / "").string(), "");
}

void Toolchain::prepare() const {
  const BuildCache& cache = *cache_;
  for (const auto& [name, contents] : runtimeFiles(description_))
    spec::writeFile(cache / name, contents);
  // GCC and Clang both pick this file up for `-include`. Another compiler goes without.
  spec::writeFile(scratch_ / "empty.cpp", "");
  const auto compileEmpty = [&] {
    return runCompiler({"-w", "-include", cache / "prelude.hpp", "-c", scratch_ / "empty.cpp", "-o",
                        scratch_ / "empty.o"});
  };
  if (!runCompiler(
           {"-w", "-x", "c++-header", cache / "prelude.hpp", "-o", cache / "prelude.hpp.gch"})
           .succeeded() ||
      !compileEmpty().succeeded()) {
    fs::remove(cache / "prelude.hpp.gch");
    require(compileEmpty(), "compile <pto/pto-inst.hpp>");
  }
  require(runCompiler({"-w", "-c", cache / "driver.cpp", "-o", cache / "driver.partial"}),
          "compile the driver");
  fs::rename(cache / "driver.partial", cache / "driver.o");
}

Toolchain::Built Toolchain::compile(const std::string& source) const {
  const std::string name = digestOf(source);
  const fs::path object = *cache_ / (name + ".o");
  const fs::path errors = *cache_ / (name + ".errors");
  if (fs::exists(object)) return {object};
  if (fs::exists(errors))
    return {{}, {.exit = {1}, .output = {}, .errors = spec::readTextFile(errors)}};
  const fs::path partial = *cache_ / fmt::format("{}.{}.partial", name, getpid());
  spec::writeFile(scratch_ / "batch.cpp", source);
  Completed done = runCompiler(
      {"-w", "-include", *cache_ / "prelude.hpp", "-c", scratch_ / "batch.cpp", "-o", partial});
  if (done.succeeded()) {
    fs::rename(partial, object);
    return {object};
  }
  // A compiler that was killed, or ran out of room, might do better next time.
  done.errors = tidied(done.errors);
  if (done.exit.code == 1 && done.errors.find(": error: ") != std::string::npos &&
      done.errors.find("fatal error") == std::string::npos) {
    spec::writeFile(partial, done.errors);
    fs::rename(partial, errors);
  }
  fs::remove(partial);
  return {{}, done};
}

Toolchain::Built Toolchain::link(const fs::path& object) const {
  const fs::path folder = scratch_ / object.stem().string();
  const fs::path executable = folder / "kernels";
  if (fs::exists(executable)) return {executable};
  fs::create_directory(folder);
  Command arguments{object, *cache_ / "driver.o", "-o", executable};
  arguments.insert(arguments.end(), link_.begin(), link_.end());
  const Completed done = runCompiler(arguments);
  return done.succeeded() ? Built{executable} : Built{{}, done};
}

Process::Body Toolchain::launch(const fs::path& executable) const {
  Command command = launcher_;
  if (!mentions(command, "{executable}")) command.emplace_back("{executable}");
  return Process::Executable{substituted(command, {{"executable", executable}}),
                             description_.directory};
}

std::string Toolchain::tidied(const std::string& message) const {
  const std::string text = spec::replaced(message, (scratch_ / "").string(), "");
  return cache_ ? spec::replaced(text, (*cache_ / "").string(), "") : text;
}

}  // namespace tilecert::targets::cxx
