#include "targets/worker/protocol.hpp"

#include "spec/tests/catch.hpp"

namespace tilecert::targets {
namespace {

using namespace std::string_literals;

TEST_CASE("a run message has the bytes that the protocol documents") {
  const DataSet data{BufferData{258, {{256, 2}}, {0xaa, 0xbb}},
                     spec::Scalar{spec::DType::I32, true, -2},
                     spec::Scalar{spec::DType::F16, true, 0, 1.0}};
  std::string payload;
  encodeDataSet(data, payload);
  CHECK(payload ==
        "\x02\x01\0\0\0\0\0\0"
        "\x01\0\0\0\0\0\0\0"
        "\0\x01\0\0\0\0\0\0"
        "\x02\0\0\0\0\0\0\0"
        "\xaa\xbb"
        "\xfe\xff\xff\xff\xff\xff\xff\xff"
        "\0\0\0\0\0\0\xf0\x3f"s);
}

TEST_CASE("a reply is incomplete until its last byte") {
  const std::string reply = "refused 7\nbad\nrow";
  for (std::size_t size = 0; size < reply.size(); ++size)
    CHECK(parseReply(reply.substr(0, size), 4).form == Reply::Form::Incomplete);
  const Reply whole = parseReply(reply + "ok 4\n", 4);
  CHECK(whole.outcome.status == Status::Refused);
  CHECK(whole.outcome.message == "bad\nrow");
  CHECK(whole.consumedBytes == reply.size());
}

TEST_CASE("garbage is known at once rather than after the time limit") {
  for (const std::string& text : {"hello"s, "\n"s, "ok\n"s, "ok 5\n"s, "ok -4\n"s,
                                  "refused 99999999999\n"s, "ok " + std::string(60, '0')}) {
    INFO(text);
    CHECK(parseReply(text, 4).form == Reply::Form::Garbage);
  }
}

TEST_CASE("a line that is cut off for its length is no reply") {
  const Reply reply = parseReply("ok 4" + std::string(41, ' ') + "\nabcd", 4);
  CHECK(reply.form == Reply::Form::Garbage);
  CHECK(reply.outcome.message ==
        "printed 'ok 4" + std::string(36, ' ') + "...' instead of a reply");
}

}  // namespace
}  // namespace tilecert::targets
