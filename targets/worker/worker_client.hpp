#pragma once

#include "targets/description.hpp"
#include "targets/process.hpp"

namespace tilecert::targets {

/// tilecert's side of the worker protocol. It starts the worker anew whenever a case kills it.
class WorkerClient {
 public:
  WorkerClient(const Description& description, Process::Body worker)
      : description_(description), worker_(std::move(worker)) {}
  WorkerClient(const WorkerClient&) = delete;
  WorkerClient& operator=(const WorkerClient&) = delete;
  ~WorkerClient();

  /// One outcome per data set. Throws `InputError` if the worker cannot start.
  std::vector<Outcome> run(const std::string& profile, const std::string& program,
                           std::span<const DataSet> dataSets);

 private:
  void start();
  Outcome death();
  Outcome receive(std::size_t expectedBytes, bool isLastAwaited);
  void runUntilDeath(std::span<const DataSet> dataSets, std::vector<Outcome>& outcomes);

  const Description& description_;
  Process::Body worker_;
  std::unique_ptr<Process> process_;
  std::string payload_;
};

}  // namespace tilecert::targets
