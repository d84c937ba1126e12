#include "fuzz/fuzzer.hpp"
#include "targets/worker/protocol.hpp"

/// The input is all that a worker prints after its greeting, where each result has four bytes.
void tilecert::fuzz::tryInput(std::string_view input) {
  using targets::Reply;
  constexpr std::size_t kResultBytes = 4;
  for (Reply reply;
       (reply = targets::parseReply(input, kResultBytes)).form == Reply::Form::Complete;
       input.remove_prefix(reply.consumedBytes)) {
    const targets::Outcome& outcome = reply.outcome;
    require(reply.consumedBytes <= input.size(), "a reply lies in the output");
    require(outcome.status != targets::Status::Done || outcome.bytes.size() == kResultBytes,
            "a result has its size");
    require(
        input.find('\n') + 1 + outcome.bytes.size() + outcome.message.size() == reply.consumedBytes,
        "a reply is a line and its payload");
    // A pipe may deliver it in any pieces.
    for (const std::size_t size : {reply.consumedBytes / 2, reply.consumedBytes - 1}) {
      require(
          targets::parseReply(input.substr(0, size), kResultBytes).form == Reply::Form::Incomplete,
          "the start of a reply is incomplete");
    }
  }
}
