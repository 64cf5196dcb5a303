#include <gmock/gmock.h>

#include <array>
#include <future>
#include <thread>

#include "net/handshake_io.hpp"
#include "net/playback.hpp"
#include "net/talk.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "net/unsent_limit.hpp"
#include "net/websocket.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::net {
namespace {

using namespace std::string_literals;
using test::send_text;
using test::soon;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string noise(std::size_t size) {
  test::Random random(static_cast<std::uint32_t>(size));
  std::string text(size, '\0');
  for (char& byte : text) byte = static_cast<char>(random.bits());
  return text;
}

TEST(Address, TakesEveryForm) {
  const std::vector<std::pair<std::string, Address>> cases = {
      {"desk", {"desk", 5900}},  {"my_pc.local:1", {"my_pc.local", 1}},
      {":0", {"", 0}},           {"192.0.2.1:65535", {"192.0.2.1", 65535}},
      {"::1", {"::1", 5900}},    {"[::]", {"::", 5900}},
      {"[::1]:80", {"::1", 80}}, {"[fe80::1%eth0]:80", {"fe80::1%eth0", 80}}};
  for (const auto& [text, address] : cases) {
    EXPECT_EQ(parse_address(text, 5900), address) << text;
    EXPECT_EQ(parse_address(address.text()), address) << text;
  }
}

TEST(Address, OfAServerIsTakenAsPeoplePasteIt) {
  const std::vector<std::pair<std::string, Address>> cases = {
      {"https://desk:5800/", {"desk", 5800}},
      {"HTTP://[::1]:5800/index.html?a#bare", {"::1", 5800}},
      {"vnc://desk", {"desk", 5900}},
      {"vnc://anna@10.0.0.1:5901/", {"10.0.0.1", 5901}},
      {"desk::5901", {"desk", 5901}},
      {"10.0.0.1::5901", {"10.0.0.1", 5901}},
      {"[::1]::5901", {"::1", 5901}},
      {" desk:5901/\r\n", {"desk", 5901}},
      {"desk:1", {"desk", 1}},
      {"fe80::5901", {"fe80::5901", 5900}},
      {"[fe80::1]", {"fe80::1", 5900}},
      {"[fe80::1]:7", {"fe80::1", 7}}};
  for (const auto& [text, address] : cases) EXPECT_EQ(parse_server_address(text, 5900), address) << text;
  for (const char* text : {"", "5901", "ftp://desk", "vnc://", "desk:::1", "desk/path"}) {
    EXPECT_THROW(parse_server_address(text, 5900), UsageError) << text;
  }
  EXPECT_THAT([] { parse_server_address("vnc://anna:secret@desk", 5900); },
              ThrowsMessage<UsageError>(testing::Not(HasSubstr("secret"))));
}

TEST(Address, ToListenOnMayBeAPortAlone) {
  for (const char* text : {"5901", " 5901 ", ":5901", "*:5901"}) {
    EXPECT_EQ(parse_listen_address(text, 5900), (Address{"", 5901})) << text;
  }
  EXPECT_EQ(parse_listen_address("127.0.0.1", 5900), (Address{"127.0.0.1", 5900}));
  EXPECT_THROW(parse_listen_address("70000", 5900), UsageError);
}

TEST(Address, RefusesTheRest) {
  for (const std::string& text :
       {""s,     "5900"s, "10.1:5"s,   "1.2.3.256"s, "a:"s,     "a:65536"s, "a:-1"s,
        "a:+1"s, "a:1x"s, "1:::2"s,    "pc::5901"s,  "[::1"s,   "[::1]80"s, "[a]:1"s,
        "[]:1"s, "a b"s,  "http://a"s, "a/b"s,       "a\r\nb"s, "::1\0x"s,  std::string(300, 'a')}) {
    EXPECT_THROW(parse_address(text), UsageError) << text;
  }
}

TEST(Listener, NamesABusyPortAndFreesItAtOnce) {
  std::optional<Listener> first(std::in_place, Address{"127.0.0.1", 0});
  const Address address = first->address();
  EXPECT_THAT([&] { Listener{address}; },
              ThrowsMessage<Error>(HasSubstr(address.text() + " (the port is in use)")));
  auto client = connect(address);
  first->accept().reset();
  client.reset();
  first.reset();
  EXPECT_THAT([&] { connect(address); },
              ThrowsMessage<Error>(HasSubstr("cannot connect to " + address.text())));
  EXPECT_NO_THROW(Listener{address});
}

TEST(Listener, RestartsWhileAnOldConnectionLingers) {
  std::optional<Listener> first(std::in_place, Address{"127.0.0.1", 0});
  const Address address = first->address();
  const auto never_reads = connect(address);
  first->accept()->write(ByteWriter().text("unread").span());
  first.reset();
  EXPECT_NO_THROW(Listener{address});
}

TEST(Listener, OnAllInterfacesServesBothFamilies) {
  Listener listener({"", 0});
  EXPECT_EQ(listener.address().host, "");
  const auto over_ipv4 = connect({"127.0.0.1", listener.address().port});
  EXPECT_THAT(listener.accept()->peer(), testing::StartsWith("127.0.0.1:"));
  try {
    const Listener probe({"::1", 0});
  } catch (const Error& error) {
    GTEST_SKIP() << "no IPv6 here: " << error.what();
  }
  const auto over_ipv6 = connect({"::1", listener.address().port});
  EXPECT_THAT(listener.accept()->peer(), testing::StartsWith("[::1]:"));
}

// The contract of Connection, without TLS and with it.
class ConnectionTest : public testing::TestWithParam<bool> {
 protected:
  ConnectionTest() {
    Listener listener({"127.0.0.1", 0});
    client = connect(listener.address());
    server = listener.accept();
    if (!GetParam()) return;
    const Identity identity = Identity::make({});
    auto accepted =
        std::async(std::launch::async, [&] { return TlsServer(identity).accept(std::move(server)); });
    TlsClient tls = connect_tls(std::move(client), soon());
    EXPECT_EQ(tls.fingerprint, identity.fingerprint());
    client = std::move(tls.connection);
    server = accepted.get();
  }

  std::unique_ptr<Connection> client;
  std::unique_ptr<Connection> server;
  std::array<std::uint8_t, 16> buffer{};
};

INSTANTIATE_TEST_SUITE_P(Tls, ConnectionTest, testing::Bool());

TEST_P(ConnectionTest, CarriesEverySizeBothWaysThroughAStormOfWakes) {
  const std::jthread storm([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(100us)) {
      client->wake();
      server->wake();
    }
  });
  for (const std::size_t size : {0, 1, 16'384, 16'385, 262'144, 450'000, 9'000'000}) {
    const std::string data = noise(size);
    auto echo =
        std::async(std::launch::async, [&] { send_text(*client, HandshakeIo(*client, soon()).text(size)); });
    send_text(*server, data);
    EXPECT_TRUE(HandshakeIo(*server, soon()).text(size) == data) << size;
  }
}

TEST_P(ConnectionTest, WithAWriteQueueItReadsWhileThePeerDoesNot) {
  const std::string block = noise(500'000);
  server->enable_write_queue();
  std::size_t blocks = 0;
  for (; server->queued_bytes() == 0; ++blocks) send_text(*server, block);

  send_text(*client, "key");
  EXPECT_EQ(HandshakeIo(*server, soon()).text(3), "key");

  auto received = std::async(std::launch::async, [&] {
    std::size_t whole = 0;
    while (whole < blocks && HandshakeIo(*client, soon()).text(block.size()) == block) ++whole;
    return whole;
  });
  for (const TimePoint deadline = soon(); server->queued_bytes() > 0 && Clock::now() < deadline;) {
    server->read_some(buffer, deadline);
  }
  EXPECT_EQ(received.get(), blocks);
}

// Windows has no limit for unsent bytes.
#ifndef _WIN32
TEST_P(ConnectionTest, OnASlowLinkTheOsTakesLittleAndAllStillArrives) {
  const std::string frame = noise(1'000'000);
  server->enable_write_queue();
  UnsentLimit(*server).follow(1e6);
  send_text(*server, frame);
  EXPECT_GT(server->queued_bytes(), 600'000U) << "the peer's own buffer takes some too";

  auto received =
      std::async(std::launch::async, [&] { return HandshakeIo(*client, soon()).text(frame.size()); });
  for (const TimePoint deadline = soon(); server->queued_bytes() > 0 && Clock::now() < deadline;) {
    server->read_some(buffer, deadline);
  }
  EXPECT_TRUE(received.get() == frame);
}

TEST_P(ConnectionTest, OnALinkThatHasBecomeFastTheOsTakesAMegabyteAtOnce) {
  server->enable_write_queue();
  UnsentLimit limit(*server);
  for (const double bytes_per_second : {1e6, 60e6, 105e6}) limit.follow(bytes_per_second);
  send_text(*server, noise(1'000'000));
  EXPECT_EQ(server->queued_bytes(), 0U);
}
#endif

TEST_P(ConnectionTest, ReturnsAtTheDeadlineAndLosesNothing) {
  EXPECT_EQ(server->read_some(buffer, {}), 0U);
  const TimePoint deadline = Clock::now() + 20ms;
  EXPECT_EQ(server->read_some(buffer, deadline), 0U);
  EXPECT_GE(Clock::now(), deadline);
  send_text(*client, "x");
  EXPECT_TRUE(test::wait_until([&] { return server->read_some(buffer, {}) == 1; }));
}

TEST_P(ConnectionTest, NoWakeIsLostOrRepeated) {
  std::array<std::promise<void>, 500> rounds;
  const std::jthread waker([&] {
    for (auto& round : rounds) {
      server->wake();
      round.get_future().wait();
    }
  });
  for (auto& round : rounds) {
    EXPECT_EQ(server->read_some(buffer, kNever), 0U);
    round.set_value();
  }
  const TimePoint deadline = Clock::now() + 20ms;
  server->read_some(buffer, deadline);
  EXPECT_GE(Clock::now(), deadline);
}

TEST_P(ConnectionTest, CloseEndsASleepingReadAndWrite) {
  auto writing = std::async(std::launch::async, [&] {
    for (const std::string data(1 << 20, 'x');;) send_text(*server, data);
  });
  EXPECT_EQ(writing.wait_for(100ms), std::future_status::timeout);
  server->close();
  EXPECT_THROW(writing.get(), ConnectionClosed);
  EXPECT_THROW(server->read_some(buffer, {}), ConnectionClosed);

  auto reading = std::async(std::launch::async, [&] {
    for (std::vector<std::uint8_t> piece(1 << 20);;) client->read_some(piece, kNever);
  });
  EXPECT_EQ(reading.wait_for(100ms), std::future_status::timeout);
  client->close();
  EXPECT_THROW(reading.get(), ConnectionClosed);
}

TEST_P(ConnectionTest, APeerThatLeftIsAnErrorAfterItsLastWordsAndNoSignal) {
  send_text(*client, "bye");
  client.reset();
  EXPECT_EQ(HandshakeIo(*server, soon()).text(3), "bye");
  EXPECT_THROW(server->read_some(buffer, soon()), ConnectionClosed);
  EXPECT_THROW(for (const TimePoint end = soon(); Clock::now() < end;) send_text(*server, "anyone?"),
               ConnectionClosed);
}

// What the server says to a ClientHello of TLS 1.0 to 1.2 with one cipher suite.
std::string answer_to_hello(std::uint32_t version, std::uint32_t suite) {
  const std::string extensions = "\0\x0A\0\4\0\2\0\x17\0\x0D\0\4\0\2\4\3"s;  // P-256, and ECDSA with SHA-256.
  ByteWriter body;
  body.u16(version).text(noise(32)).u8(0).u16(2).u16(suite).u8(1).u8(0).u16(16).text(extensions);
  const auto size = static_cast<std::uint32_t>(body.size());
  ByteWriter record;
  record.u8(22).u16(0x0301).u16(size + 4).u8(1).u24(size).bytes(body.span());
  const auto peer = std::make_shared<test::Playback>(std::string(record.span().begin(), record.span().end()));
  EXPECT_THROW(TlsServer(Identity::make({})).accept(peer), Error);
  return peer->heard;
}

TEST(Tls, RefusesOldVersionsAndCiphers) {
  constexpr std::uint32_t kAesGcm = 0xC02B;
  constexpr std::uint32_t kAesCbc = 0xC009;
  const auto alert = [](char code) {
    return testing::AllOf(testing::StartsWith("\x15"), testing::EndsWith(std::string{code}));
  };
  EXPECT_THAT(answer_to_hello(0x0303, kAesGcm), testing::StartsWith("\x16\3\3"));
  EXPECT_THAT(answer_to_hello(0x0303, kAesCbc), alert(40));  // Handshake failure.
  EXPECT_THAT(answer_to_hello(0x0302, kAesCbc), alert(70));  // Protocol version.
  EXPECT_THAT(answer_to_hello(0x0301, kAesCbc), alert(70));
}

std::string frame(int first_byte, std::string_view payload, int length_bytes = 0) {
  const auto size = static_cast<std::uint32_t>(payload.size());
  ByteWriter out;
  out.u8(static_cast<std::uint32_t>(first_byte));
  length_bytes == 0   ? out.u8(0x80 | size)
  : length_bytes == 2 ? out.u8(0xFE).u16(size)
                      : out.u8(0xFF).u32(0).u32(size);
  const std::string_view mask = "\x37\xFA\x21\x3D";
  out.text(mask);
  for (std::size_t i = 0; i < size; ++i) out.u8(static_cast<std::uint8_t>(payload[i] ^ mask[i % 4]));
  return {out.span().begin(), out.span().end()};
}

TEST(WebSocket, JoinsFramesAndAnswersPingsHoweverTheBytesArrive) {
  const std::string middle = noise(300);
  const std::string large = noise(70'000);
  const std::string input = frame(0x82, "one") + frame(0x02, "") + frame(0x89, "ping") +
                            frame(0x00, middle, 2) + frame(0x8A, "pong") + frame(0x80, large, 8) +
                            frame(0x88, "\3\xE9") + frame(0x82, "late");
  for (const std::size_t portion : {1, 2, 7, 4096, 100'000}) {
    const auto peer = std::make_shared<test::Playback>(input, portion);
    EXPECT_TRUE(test::drain(*serve_websocket(peer)).first == "one" + middle + large) << portion;
    EXPECT_EQ(peer->heard, "\x8A\4ping\x88\2\3\xE8");
  }
}

TEST(WebSocket, EndsAtEachBreachOfTheProtocol) {
  for (const std::string& input :
       {"\x82\1x"s, frame(0x81, "text"), frame(0xC2, "reserved"), frame(0x83, "opcode"), frame(0x80, "stray"),
        frame(0x02, "") + frame(0x82, "nested"), frame(0x09, "split ping"), frame(0x89, noise(126), 2)}) {
    EXPECT_THAT(test::drain(*serve_websocket(std::make_shared<test::Playback>(input))),
                testing::Pair("", HasSubstr("broke")));
  }
}

TEST(WebSocket, StreamsAFrameOfAnyAnnouncedSize) {
  const auto peer =
      std::make_shared<test::Playback>("\x82\xFF\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0start"s);
  EXPECT_EQ(test::drain(*serve_websocket(peer)).first, "start");
}

TEST(WebSocket, WritesTheShortestLength) {
  const std::vector<std::pair<std::size_t, std::string>> headers = {
      {125, "\x82\x7D"}, {126, "\x82\x7E\0\x7E"s}, {32'768, "\x82\x7E\x80\0"s}};
  for (const auto& [size, header] : headers) {
    const auto peer = std::make_shared<test::Playback>("");
    send_text(*serve_websocket(peer), noise(size));
    EXPECT_TRUE(peer->heard == header + noise(size)) << size;
    EXPECT_EQ(peer->writes, size < 1000 ? 1 : 2);
  }
}

}  // namespace
}  // namespace framewire::net
