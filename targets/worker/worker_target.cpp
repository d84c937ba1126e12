#include "targets/worker/worker_target.hpp"

#include <fmt/core.h>

#include <csignal>

#include "spec/assembly/printer.hpp"
#include "spec/core/text.hpp"
#include "targets/worker/protocol.hpp"

namespace tilecert::targets {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

class WorkerTarget final : public Target {
 public:
  WorkerTarget(Description description, Process::Body worker)
      : description_(std::move(description)), worker_(std::move(worker)) {}

  ~WorkerTarget() override {
    if (process_) process_->finish(Clock::now() + 1s);
  }

  std::vector<std::vector<Outcome>> run(std::span<const Job> jobs) override {
    std::vector<std::vector<Outcome>> outcomes(jobs.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      while (outcomes[index].size() < jobs[index].dataSets.size())
        runUntilDeath(jobs[index], outcomes[index]);
    }
    return outcomes;
  }

 private:
  void start() {
    process_ = std::make_unique<Process>(worker_);
    // Starting an interpreter or a device takes longer than a case does.
    const auto deadline = Clock::now() + std::max<Clock::duration>(description_.timeout, 30s);
    std::string& output = process_->output();
    while (output.size() < kGreeting.size() && kGreeting.starts_with(output) &&
           process_->pump(deadline) == Process::Progress::Output) {
    }
    if (output.starts_with(kGreeting)) {
      output.erase(0, kGreeting.size());
      return;
    }
    const std::string found(
        spec::trimmed(output.substr(0, std::min<std::size_t>(output.find('\n'), 60))));
    const std::string ending =
        found.empty() ? "it " + death().message : "it printed '" + found + "'";
    process_.reset();
    throw spec::InputError(
        description_.source,
        fmt::format("the worker must first print '{}', but {}", spec::trimmed(kGreeting), ending));
  }

  /// An abort that says why is how C++ back ends refuse their operands.
  Outcome death() {
    const Process::Exit exit = process_->finish(Clock::now() + 1s);
    const std::vector<std::string> lines = spec::split(process_->errors(), '\n');
    if (lines.empty()) return {Status::Crashed, exit.describe()};
    if (exit.signal == SIGABRT) return {Status::Refused, lines.back()};
    return {Status::Crashed, fmt::format("{}: {}", exit.describe(), lines.back())};
  }

  /// The next reply. If the worker gives none, it is gone afterwards.
  Outcome receive(std::size_t expectedBytes) {
    const auto deadline = Clock::now() + description_.timeout;
    while (true) {
      Reply reply = parseReply(process_->output(), expectedBytes);
      if (reply.form == Reply::Form::Complete) {
        process_->output().erase(0, reply.consumedBytes);
        // Standard error may already speak of a later message, unless there is none.
        if (unanswered_ == 1) process_->errors().clear();
        return std::move(reply.outcome);
      }
      if (reply.form == Reply::Form::Incomplete) {
        const Process::Progress progress = process_->pump(deadline);
        if (progress == Process::Progress::Output) continue;
        reply.outcome = progress == Process::Progress::Closed
                            ? death()
                            : Outcome{Status::TimedOut, fmt::format("no reply within {} ms",
                                                                    description_.timeout.count())};
      }
      process_.reset();
      return reply.outcome;
    }
  }

  /// Runs the data sets that have no outcome yet. Several are sent ahead, to save on waking up.
  void runUntilDeath(const Job& job, std::vector<Outcome>& outcomes) {
    constexpr std::size_t kSentAhead = 32;
    if (!process_) start();
    appendMessage(process_->input(), "program " + job.profile->name,
                  description_.format == ProgramFormat::Pto
                      ? spec::print(job.program)
                      : programAsJson(job.program.functions.front(), *job.profile));
    unanswered_ = 1;
    if (const Outcome loaded = receive(0); loaded.status != Status::Done) {
      outcomes.resize(job.dataSets.size(), loaded);
    }
    for (std::size_t sent = outcomes.size(); process_ && outcomes.size() < job.dataSets.size();) {
      const std::size_t end =
          sent == outcomes.size() ? std::min(sent + kSentAhead, job.dataSets.size()) : sent;
      for (; sent < end; ++sent) {
        encodeDataSet(job.dataSets[sent], payload_);
        appendMessage(process_->input(), "run", payload_);
      }
      unanswered_ = sent - outcomes.size();
      outcomes.push_back(receive(resultBytes(job.dataSets[outcomes.size()])));
    }
  }

  Description description_;
  Process::Body worker_;
  std::unique_ptr<Process> process_;
  std::size_t unanswered_ = 0;
  std::string payload_;
};

}  // namespace

std::unique_ptr<Target> makeWorkerTarget(const Description& description, Process::Body worker) {
  return std::make_unique<WorkerTarget>(description, std::move(worker));
}

}  // namespace tilecert::targets
