#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <list>
#include <string>
#include <variant>
#include <vector>

namespace tilecert::targets {

/// A child process with pipes for its standard streams. It dies, with its own children, when this
/// object does.
class Process {
 public:
  struct Executable {
    std::vector<std::string> command;
    std::filesystem::path directory;
  };
  /// A command, or a function to run in a copy of this process.
  using Body = std::variant<Executable, std::function<void()>>;
  using Deadline = std::chrono::steady_clock::time_point;

  explicit Process(const Body& body);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Queues input; `pump` writes it.
  std::string& input() { return input_; }
  /// What has been read from standard output. The caller erases what it has used.
  std::string& output() { return output_; }
  /// The tail of standard error. The caller may clear it.
  std::string& errors() { return errors_; }

  void keepErrorBytes(std::size_t count) { keptErrorBytes_ = count; }
  void endInput() { close(In); }

  enum class Progress : std::uint8_t { Output, Closed, TimedOut };
  /// Writes input until there is more output, standard output closes, or time is up.
  Progress pump(Deadline deadline);

  /// Writes their input and waits until one of them has something for `pump`.
  static Process& firstToSpeak(std::list<Process>& processes);

  struct Exit {
    int code = 0;
    /// 0 if it exited by itself.
    int signal = 0;
    [[nodiscard]] std::string describe() const;
  };
  /// Closes the input, gives the child until `deadline` to exit, and kills what is left.
  Exit finish(Deadline deadline);

 private:
  enum Stream : std::uint8_t { In, Out, Err };
  void close(Stream stream);
  void write();
  bool read(Stream stream, std::string& text);

  pid_t pid_ = 0;
  std::array<int, 3> pipes_{-1, -1, -1};
  std::string input_;
  std::size_t writtenBytes_ = 0;
  std::string output_;
  std::string errors_;
  std::size_t keptErrorBytes_ = 1 << 16;
};

}  // namespace tilecert::targets
