// Someone between a viewer and its server, who ends TLS on both sides.
#include "access/proofs.hpp"
#include "net/crypto.hpp"
#include "net/talk.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "receiver/login.hpp"
#include "receiver/way_chooser.hpp"
#include "server/access/host.hpp"

namespace framewire::test {
namespace {

using net::HandshakeIo;

class RelayInTheMiddle : public HostTest {
 protected:
  void SetUp() override { start(); }

  ReceiverOptions through_relay() const { return {.address = listener.address().text()}; }

  // Takes the next viewer up to its Introduction.
  std::unique_ptr<net::Connection> meet_viewer() {
    const std::shared_ptr tcp = listener.accept();
    using namespace std::string_view_literals;
    send_text(*tcp, "RFB 003.008\n\1\x13\0\2\0\1FWDV\1"sv);
    HandshakeIo(*tcp, soon()).text(12 + 1 + 2 + 4);
    return net::TlsServer(own_identity).accept(tcp);
  }

  net::TlsClient meet_server() const {
    const std::shared_ptr tcp = net::connect(net::parse_address(options.listen));
    ask_for_tls(HandshakeIo(*tcp, soon()));
    return net::connect_tls(tcp, soon());
  }

  net::Identity own_identity = net::Identity::make({});
  net::SigningKey own_key{net::random_bytes(net::SigningKey::kKeyBytes)};
  net::Listener listener{{"127.0.0.1", 0}};
};

// The relay passes on all that it can unchanged: the name, both nonces, the commitment and the server's
// digits.
TEST_F(RelayInTheMiddle, MakesTheTwoScreensShowDifferentDigits) {
  int matches = 0;
  for (int round = 0; round < 2; ++round) {
    Asker asker(through_relay());
    const auto to_viewer = meet_viewer();
    const auto [to_server, fingerprint] = meet_server();
    HandshakeIo viewer(*to_viewer, soon());
    HandshakeIo real(*to_server, soon());
    const std::string name = access::Introduction::read(viewer).name;
    viewer.send(introduce(real, {to_server->channel_binding(), fingerprint}, own_key, name).bytes());
    real.send(access::Attempt::read(viewer).bytes());
    viewer.send(ByteWriter().u32(real.u32()));
    viewer.send(access::Reveal::read(real).bytes());

    const RequestInfo asked = request();
    ASSERT_TRUE(asker.codes.comes_to_say("\n"));
    matches += has(asker.codes.text(), asked.code) ? 1 : 0;
    server->kick(asked.id);
  }
  // One pair of codes in a million matches by chance.
  EXPECT_LT(matches, 2);
}

TEST_F(RelayInTheMiddle, CannotPassOnTheProofOfAKnownDevice) {
  const Receiver known(with_password(server->info().password));
  const Asker asker(through_relay());
  const auto to_viewer = meet_viewer();
  HandshakeIo viewer(*to_viewer, soon());
  access::Introduction proof = access::Introduction::read(viewer);
  for (const auto kind : {access::Introduction::Proof::kKey, access::Introduction::Proof::kToken}) {
    proof.proof = kind;
    if (kind == access::Introduction::Proof::kToken) proof.signature.clear();
    const auto to_server = meet_server().connection;
    HandshakeIo(*to_server, soon()).send(proof.bytes());
    EXPECT_EQ(read_to_end(*to_server), "");
  }
  EXPECT_TRUE(log.comes_to_say("not of this connection", 2));
}

TEST_F(RelayInTheMiddle, CannotChooseItsNonceAfterTheViewers) {
  Asker asker(through_relay());
  const auto to_viewer = meet_viewer();
  HandshakeIo viewer(*to_viewer, soon());
  access::Introduction::read(viewer);
  const std::string nonce(access::kNonceBytes, 'a');
  viewer.send(access::Standing{.takes_requests = true, .commitment = access::commitment_to(nonce)}.bytes());
  const std::string chosen = access::Attempt::read(viewer).nonce;
  viewer.send(ByteWriter().u32(rfb::kSecurityOk).bytes(access::Reveal{chosen, "000000"}.bytes().span()));
  EXPECT_THAT(message_of([&] { asker.outcome.get(); }), testing::HasSubstr("impostor"));
  EXPECT_EQ(asker.codes.text(), "");
}

TEST_F(RelayInTheMiddle, CannotHangUpUntilTheDigitsSuitIt) {
  ReceiverOptions retrying = through_relay();
  retrying.should_retry = [](const Error&) { return true; };
  Asker asker(retrying);
  for (int round = 0; round <= WayChooser::kMostUnfinishedAttempts; ++round) {
    const auto to_viewer = meet_viewer();
    HandshakeIo viewer(*to_viewer, soon());
    access::Introduction::read(viewer);
    viewer.send(access::Standing{.takes_requests = true, .commitment = access::commitment_to("")}.bytes());
    if (round < WayChooser::kMostUnfinishedAttempts) {
      access::Attempt::read(viewer);
    } else {
      EXPECT_EQ(read_to_end(*to_viewer), "");
    }
  }
  EXPECT_EQ(code_of([&] { asker.outcome.get(); }), ErrorCode::kUnanswered);
}

TEST(AccessCode, DependsOnTheSessionBothKeysAndBothNonces) {
  const std::array<std::string, 5> parts{"binding", "fingerprint", "key", "server", "viewer"};
  const auto code_with = [](const std::array<std::string, 5>& each) {
    return access::code_of({each[0], each[1]}, each[2], each[3], each[4]);
  };
  EXPECT_EQ(code_with(parts), "986980");
  for (std::size_t index = 0; index < parts.size(); ++index) {
    std::array changed = parts;
    changed.at(index).back() = '!';
    EXPECT_NE(code_with(changed), code_with(parts)) << index;
  }
}

}  // namespace
}  // namespace framewire::test
