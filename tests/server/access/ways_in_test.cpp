// Asking, pairing and passwords, between a real Server and real Receivers.
#include "feed/hub.hpp"
#include "framewire/credentials.hpp"
#include "net/tls.hpp"
#include "server/access/host.hpp"
#include "server/login/acceptor_fixture.hpp"

namespace framewire::test {
namespace {

using testing::IsEmpty;

class WaysIn : public HostTest {
 protected:
  WaysIn() { hub_of(canvas)->input().set_status({.offered = true}); }
};

TEST_F(WaysIn, NothingOfTheScreenIsTouchedUntilTheHostAllowsIt) {
  start();
  Asker asker(asking());
  const RequestInfo asked = request();
  ASSERT_TRUE(asker.codes.comes_to_say(asked.code));
  EXPECT_FALSE(hub_of(canvas)->demand().status);
  EXPECT_TRUE(server->stats().bytes_sent == 0 && server->access_list().viewers.empty());

  server->allow(asked.id);
  const auto receiver = asker.outcome.get();
  EXPECT_TRUE(FrameReader(*receiver).next(30s));
  EXPECT_FALSE(viewer().control || viewer().is_paired);
  EXPECT_THAT(paired_devices(), IsEmpty());
  EXPECT_TRUE(FrameReader(Receiver(asking())).next(30s)) << "the device comes back unasked";
}

TEST_F(WaysIn, ARefusalIsFinalAndAViewerThatLeavesTakesItsRequestAlong) {
  start();
  ReceiverOptions stubborn = asking();
  stubborn.should_retry = [](const Error&) { return true; };
  Asker refused(stubborn);
  const std::string password = server->info().password;
  EXPECT_FALSE(server->kick(request().id));
  EXPECT_EQ(code_of([&] { refused.outcome.get(); }), ErrorCode::kRefused);
  EXPECT_EQ(server->info().password, password);

  Asker leaving(asking());
  request();
  leaving.stop.request_stop();
  EXPECT_EQ(code_of([&] { leaving.outcome.get(); }), ErrorCode::kCancelled);
  EXPECT_TRUE(wait_until([&] { return server->access_list().requests.empty(); }));
}

TEST_F(AcceptorTest, ARequestThatIsNotAnsweredEnds) {
  limits.roster.request = 50ms;
  start();
  EXPECT_EQ(code_of([&] { watch({.address = info.address}); }), ErrorCode::kUnanswered);
  EXPECT_EQ(served, 0);
}

TEST_F(WaysIn, AServerThatTakesNoRequestsSaysThatItWantsAPassword) {
  options.takes_requests = false;
  start();
  EXPECT_EQ(code_of([&] { const Receiver receiver(asking()); }), ErrorCode::kPasswordNeeded);
  ReceiverOptions greedy = with_password(server->info().password);
  greedy.asks_for_control = greedy.remember = true;
  const Receiver receiver(greedy);
  EXPECT_TRUE(wait_until([&] { return receiver.access().was_declined; }));
  EXPECT_THAT(server->access_list().requests, IsEmpty());
}

TEST_F(WaysIn, ControlIsAskedForGivenAndTakenBackWhileTheViewerWatches) {
  start();
  EXPECT_EQ(server->info().control_password, "");
  Receiver receiver(with_password(server->info().password));
  Controller controller(receiver);
  ASSERT_TRUE(wait_until([&] { return receiver.access().may_ask_for_control; }));
  receiver.ask_for_control();
  const RequestInfo asked = request();
  EXPECT_TRUE(asked.is_watching && asked.wants_control);
  EXPECT_TRUE(wait_until([&] { return receiver.access().code == asked.code; }));

  server->allow(asked.id, {.control = true});
  ASSERT_TRUE(wait_until([&] {
    return controller.status().offered && receiver.status().code == ErrorCode::kNone &&
           receiver.status().state == Status::State::kRunning;
  }));
  controller.set_key({0x1d}, true);
  InputHub& desktop = hub_of(canvas)->input();
  ASSERT_EQ(desktop.take(soon(), {}).size(), 1U);

  // Taking control away is no answer that a viewer could want to give, so the viewer's keys do not delay it.
  server->allow(viewer().id);
  EXPECT_TRUE(wait_until([&] { return !controller.status().offered; }));
  EXPECT_FALSE(std::get<KeyInput>(desktop.take(soon(), {}).at(0)).down);
  EXPECT_TRUE(wait_until([&] { return receiver.access().may_ask_for_control; }));
}

TEST_F(WaysIn, NoAnswerCountsRightAfterAControllerHasActed) {
  start();
  const Asker asker(asking());
  const RequestInfo asked = request();
  Controller controller(canvas);
  controller.scroll({0, 1});
  EXPECT_EQ(code_of([&] { server->allow(asked.id); }), ErrorCode::kInjectedAnswer);
  controller.scroll({0, 1});
  EXPECT_EQ(code_of([&] { server->kick(asked.id); }), ErrorCode::kInjectedAnswer);
  EXPECT_EQ(request().id, asked.id);
}

TEST_F(WaysIn, AViewerThatIsSentAwayStaysAwayAndOthersStay) {
  for (const bool is_kept : {false, true}) {
    options.keep_password = is_kept;
    start();
    const std::string password = server->info().password;
    const Receiver unwanted(with_password(password));
    const std::string id = viewer().id;
    change_device();
    const Receiver other(with_password(password));

    EXPECT_TRUE(server->kick(id));
    EXPECT_TRUE(comes_to(unwanted, ErrorCode::kSentAway));
    EXPECT_NE(viewer().id, id);
    EXPECT_EQ(server->info().password == password, is_kept);
    change_device();
    EXPECT_EQ(code_of([&] { const Receiver again(with_password(password)); }),
              is_kept ? ErrorCode::kNone : ErrorCode::kWrongPassword);
  }
}

TEST_F(WaysIn, AfterARestartAViewerThatIsNotPairedAsksAgain) {
  start();
  const Receiver receiver(with_password(server->info().password));
  start();
  const RequestInfo asked = request();
  ASSERT_TRUE(comes_to(receiver, ErrorCode::kAsking));
  EXPECT_TRUE(has(receiver.status().reason, asked.code));
  server->allow(asked.id);
  EXPECT_TRUE(comes_to(receiver, ErrorCode::kNone));
}

TEST_F(WaysIn, OnlyALastingPasswordPairsUnaskedAndOnlyWithItsOwnRight) {
  start();
  ReceiverOptions remembering = with_password(server->info().password);
  remembering.remember = true;
  {
    const Receiver receiver(remembering);
    EXPECT_TRUE(request().wants_pairing);
    EXPECT_THAT(paired_devices(), IsEmpty());
  }
  options.keep_password = true;
  for (const bool control : {false, true}) {
    start();
    remembering.password = [&] {
      return control ? server->info().control_password : server->info().password;
    };
    EXPECT_TRUE(Receiver(remembering).access().is_paired);
    EXPECT_EQ(paired_devices().at(0).control, control);
  }
  options.keep_password = false;
  start();
  const Receiver with_old_password(with_password("old"));
  EXPECT_TRUE(viewer().control);
}

TEST_F(WaysIn, ForgettingADeviceCutsItsConnection) {
  start();
  Asker asker(asking());
  server->allow(request().id, {.remember = true});
  const auto receiver = asker.outcome.get();
  start();
  EXPECT_TRUE(viewer().is_paired);
  forget_device(paired_devices().at(0).id);
  EXPECT_TRUE(comes_to(*receiver, ErrorCode::kSentAway));
  const Asker again(asking());
  request();
}

TEST_F(WaysIn, APasswordThatAReleaseStoredPairsAndIsOnlyThenRemoved) {
  const StoredCredentials kept = stored_credentials();
  const std::filesystem::path file = config_folder() / "passwords";
  const std::string of_others = "framewire passwords 1\n# the lab\n" + std::string(64, 'a') + " two words\n";
  const std::string stored = of_others + kept.fingerprint + ' ' + kept.control_password + '\n';
  write_private_file(file, stored);

  start();
  {
    Asker asker(asking());
    EXPECT_TRUE(request().wants_pairing);
    server->allow(request().id, {.remember = true});
    asker.outcome.get();
  }
  EXPECT_FALSE(has(log.text(), "wrong password"));
  EXPECT_EQ(test::read_file(file), stored);

  options.keep_password = true;
  start();
  EXPECT_TRUE(Receiver(asking()).access().is_paired);
  EXPECT_EQ(test::read_file(file), of_others);
  options.keep_password = false;
  start();
  const Receiver receiver(asking());
  EXPECT_TRUE(viewer().control);
}

TEST_F(WaysIn, AServerThatHasPairedIsHeldToItsCertificateButGetsNoPassword) {
  start();
  Asker asker(asking());
  server->allow(request().id, {.remember = true});
  asker.outcome.get();
  ReceiverOptions with_secret = asking();
  with_secret.password = [] {
    ADD_FAILURE() << "asked for the password";
    return "secret";
  };
  EXPECT_EQ(code_of([&] { const Receiver receiver(with_secret); }), ErrorCode::kUntrustedServer);
  renew_credentials();
  start();
  EXPECT_EQ(code_of([&] { const Receiver receiver(asking()); }), ErrorCode::kCertificateChanged);
}

TEST_F(WaysIn, AViewerWithoutTheDeviceLogInIsListedAndCanBeSentAwayButNotRemembered) {
  start();
  const std::shared_ptr tcp = net::connect(net::parse_address(options.listen));
  ask_for_standard_tls(*tcp);
  const auto tls = net::connect_tls(tcp, soon()).connection;
  log_in_with_password(net::HandshakeIo(*tls, soon()), rfb::Version::k38, server->info().password);
  EXPECT_THROW(server->allow(viewer().id, {.remember = true}), UsageError);
  server->allow("127.0.0.1", {.control = true});
  EXPECT_TRUE(viewer().control);
  EXPECT_TRUE(server->kick(viewer().id));
  read_to_end(*tls);
  EXPECT_TRUE(log.comes_to_say("it was sent away"));
}

}  // namespace
}  // namespace framewire::test
