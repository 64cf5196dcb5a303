// Passwords and fingerprints, as people pass them on.
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <csignal>

#include "app/at_terminal.hpp"

namespace framewire::test {
namespace {

class HandingOver : public testing::Test {
 protected:
  static Words serve(const Words& more = {}) {
    // A still region, which `shot` need not watch for long.
    Words words{"serve", "--backend", "demo", "--region", "64x36+3+5", "--listen", "127.0.0.1:0", "--no-web"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  nlohmann::json credentials() const { return last_json(host.run({"credentials", "--json"}).out); }
  Outcome take_shot(const std::string& address, const std::string& fingerprint,
                    const std::string& password) const {
    write_file(guest.path("password"), password);
    return guest.run({"shot", guest.path("a.png"), "--from", address, "--from-fingerprint", fingerprint,
                      "--from-password-file", guest.path("password")});
  }

  User host;
  User guest;
};

TEST_F(HandingOver, WhatIsReadOutOnThePhoneIsEnough) {
  const auto server = host.start(serve());
  const std::string address = word_after(*server, "framewire view ");
  const std::string fingerprint = credentials()["fingerprint"];
  const std::string password = credentials()["password"];
  const std::string start = server->err().substr(server->err().find(fingerprint.substr(0, 4) + ' '), 29);
  EXPECT_EQ(take_shot(address, start, boost::to_upper_copy(boost::erase_all_copy(password, "-"))).exit_code,
            0);
  EXPECT_TRUE(fails(take_shot(address, fingerprint.substr(0, 23), password), 2, "24"));
  EXPECT_TRUE(fails(take_shot(address, fingerprint.substr(1, 24), password), 1, "CHANGED"));
  EXPECT_TRUE(fails(take_shot(address, start, password.substr(1)), 1, "wrong password"));
}

TEST_F(HandingOver, ViewAsksAgainAndRemembersUntilThePasswordChanges) {
  Screen glass({200, 200});
  auto server = host.start(serve());
  Words view{"view", word_after(*server, "framewire view "), "--fingerprint", credentials()["fingerprint"],
             "--remember"};
  {
    AtTerminal first(guest, view, &glass);
    ASSERT_TRUE(first.prints("Password for"));
    first.type("typo");
    ASSERT_TRUE(first.prints("is wrong.\r\nPassword for"));
    first.type(credentials()["password"]);
    ASSERT_TRUE(
        wait_until([&] { return std::filesystem::exists(guest.path("config/framewire/passwords")); }));
  }
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(guest.path("config/framewire/passwords")).permissions(),
            perms::owner_read | perms::owner_write);
  view.back() = "--stats=json";
  const auto second = guest.start(view, &glass);
  EXPECT_TRUE(wait_until([&] { return has(second->out(), "running"); })) << second->err();

  server = host.start(serve({"--one-time-password"}));
  view[1] = word_after(*server, "framewire view ");
  EXPECT_NE(word_after(*server, "Password:"), credentials()["password"].get<std::string>());
  AtTerminal third(guest, view, &glass);
  EXPECT_TRUE(third.prints("no longer right") && third.prints("Password for"));
}

TEST_F(HandingOver, PasswordsLeaveTheTerminalBeforeTheFirstPicture) {
  const nlohmann::json stored = credentials();
  AtTerminal terminal(host, serve({"--control"}), nullptr);
  ASSERT_TRUE(terminal.prints("TigerVNC"));
  EXPECT_TRUE(has(terminal.shown, stored["password"].get<std::string>()) &&
              has(terminal.shown, stored["control_password"].get<std::string>()));
  const std::size_t start = terminal.shown.find("127.0.0.1:");
  const std::string address = terminal.shown.substr(start, terminal.shown.find(' ', start) - start);
  ASSERT_EQ(take_shot(address, stored["fingerprint"], stored["password"]).exit_code, 0);
  ASSERT_TRUE(terminal.prints("hidden from viewers"));
  const std::string after_wipe = terminal.shown.substr(terminal.shown.rfind("\x1b[H\x1b[J"));
  EXPECT_FALSE(has(after_wipe, stored["password"].get<std::string>()) ||
               has(after_wipe, stored["control_password"].get<std::string>()));
}

TEST_F(HandingOver, QuietPrintsNoPassword) {
  const auto server = host.start(serve({"--quiet", "--control", "--stats=json"}));
  ASSERT_TRUE(wait_until([&] { return !server->out().empty(); })) << server->err();
  EXPECT_TRUE(ends_well_on(SIGTERM, *server));
  EXPECT_EQ(server->err(), "");
  EXPECT_TRUE(fails(host.run(serve({"--quiet", "--one-time-password"})), 2, "one-time password"));
}

TEST_F(HandingOver, CredentialsAreExportedWithoutTheKeyAndRenewed) {
  const nlohmann::json before = credentials();
  EXPECT_EQ(credentials(), before);
  const std::string certificate = host.run({"credentials", "--certificate"}).out;
  EXPECT_TRUE(certificate.starts_with("-----BEGIN CERTIFICATE") && !has(certificate, "KEY-----"));
  ASSERT_EQ(host.run({"credentials", "--renew"}).exit_code, 0);
  const nlohmann::json after = credentials();
  for (const auto& [name, value] : before.items()) EXPECT_NE(after.at(name), value) << name;
}

}  // namespace
}  // namespace framewire::test
