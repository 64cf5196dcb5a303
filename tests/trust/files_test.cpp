#include <gmock/gmock.h>

#include <future>
#include <set>

#include "framewire/error.hpp"
#include "net/crypto.hpp"
#include "os/config_folder.hpp"
#include "support/environment.hpp"
#include "trust/credentials.hpp"
#include "trust/known_servers.hpp"
#include "trust/password_file.hpp"

#ifndef _WIN32
#include <csignal>

#include "support/posix/limits.hpp"
#endif

namespace framewire::net {
namespace {

using namespace std::string_literals;
using test::TempFolder;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Format 1, which every later version must read. The key guards nothing.
const std::string kCredentials = R"(framewire credentials 1
password abcd-efgh-jkmn-pqrs
-----BEGIN CERTIFICATE-----
MIIBGjCBwQIUONr8eez9s2EyoLvFhLttBAnPH7IwCgYIKoZIzj0EAwIwDzENMAsG
A1UEAwwEdGVzdDAgFw0yNjEyMjUwODEyMjVaGA8yMDU0MDUxMjA4MTIyNVowDzEN
MAsGA1UEAwwEdGVzdDBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABItmawbIuaqO
XqGgKws3QaMzZLJtH9TZP5mTCpMlh7nsmoo8ZrAvZIV6p72/zxFJNiqJPza4ZyYJ
7vdgxGx0HL0wCgYIKoZIzj0EAwIDSAAwRQIgB4SgVKhsSdVp5iwwnloJSrkMiZ6Q
pWim4ML4msRdZakCIQC6WBJ69FPHlqhlrVmJ5mXiE7dBMJhUNeBOOkhIT2PORA==
-----END CERTIFICATE-----
-----BEGIN PRIVATE KEY-----
MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQga7p7XZj2NLV2s71d
XzWZYzUR9G/B+Q77SB7gKY8FGWyhRANCAASLZmsGyLmqjl6hoCsLN0GjM2SybR/U
2T+ZkwqTJYe57JqKPGawL2SFeqe9v88RSTYqiT82uGcmCe73YMRsdBy9
-----END PRIVATE KEY-----
)";
const std::string kFingerprint = "153430d49aab5bc3ed874366e9af2915ca93620ca76e2ef2581b8677b166deaa";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

TEST(PrivateFile, IsWrittenWholeAndLeavesNothingBehind) {
  const TempFolder folder;
  const auto path = folder / u8"größe 密" / "deep" / "file";
  EXPECT_EQ(read_file(path), std::nullopt);
  EXPECT_TRUE(write_private_file(path, "one\r\n\0"s, IfExists::kKeep));
  EXPECT_FALSE(write_private_file(path, "two", IfExists::kKeep));
  EXPECT_EQ(read_file(path), "one\r\n\0"s);
  EXPECT_TRUE(write_private_file(path, "three"));
  EXPECT_EQ(read_file(path, 5), "three");
  EXPECT_THROW(read_file(path, 4), Error);
  EXPECT_THROW(read_file(folder.path()), Error);
  EXPECT_THROW(write_private_file(path / "under a file", ""), Error);
  EXPECT_THROW(write_private_file(path.parent_path(), ""), Error);
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {}), 3);
#ifndef _WIN32
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_EQ(std::filesystem::status(path.parent_path()).permissions(), perms::owner_all);
#endif
}

TEST(PrivateFile, ClearsAwayWhatAKillLeft) {
  const TempFolder folder;
  test::write_file(folder / "file.framewire-draft", "half");
  write_private_file(folder / "file", "whole", IfExists::kKeep);
  EXPECT_EQ(read_file(folder / "file"), "whole");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

#ifndef _WIN32
TEST(PrivateFile, IsWrittenThroughALink) {
  const TempFolder folder;
  test::write_file(folder / "real", "old");
  std::filesystem::create_symlink("real", folder / "link");
  change_private_file(folder / "link", [](const auto& old) { return old.value() + " and new"; });
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "real"), "old and new");
}

TEST(PrivateFile, AKillWhileItIsFirstWrittenLeavesNothing) {
  const TempFolder folder;
  const auto die_in_the_write = [&] {
    // The kernel then ends the process with a signal.
    const test::ScopedLimit no_core(RLIMIT_CORE, 0);
    const test::ScopedLimit small_files(RLIMIT_FSIZE, 100);
    write_private_file(folder / "file", kCredentials, IfExists::kKeep);
  };
  EXPECT_EXIT(die_in_the_write(), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}
#endif

TEST(PasswordFile, IsReadAsEditorsSaveIt) {
  const std::string password = "pä ss密🔑";
  for (const std::string& contents :
       {password, password + "\n", password + "\r\n", password + "\r", password + " \r\n\r\n",
        "\n\t" + password, "\n\xEF\xBB\xBF " + password, "\xEF\xBB\xBF" + password + "\r\n",
        utf16(u"\uFEFFpä ss密🔑\r\n", false), utf16(u"\uFEFFpä ss密🔑", true)}) {
    EXPECT_EQ(parse_password_file(contents), password) << contents;
  }
}

TEST(TextFile, InUtf16WithoutAMarkIsRefusedWithThatCause) {
  const auto names_cause = ThrowsMessage<Error>(HasSubstr("UTF-16 without a byte order mark"));
  const TempFolder folder;
  for (const bool big_endian : {false, true}) {
    // The bytes of the last password are those of "-N", which must not be taken for it.
    for (const std::u16string_view password : {u"pass", u"päss\n", u"pass\r\n", u"中\n"}) {
      EXPECT_THAT([&] { parse_password_file(utf16(password, big_endian)); }, names_cause);
    }
    EXPECT_THAT([&] { parse_known_servers(utf16(u"# mine\nframewire known-servers 1\n", big_endian)); },
                names_cause);
    test::write_file(folder / "cert.pem", utf16(u"-----BEGIN CERTIFICATE-----\n", big_endian));
    EXPECT_THAT([&] { net::Identity::from_files(folder / "cert.pem", folder / "cert.pem"); }, names_cause);
  }
}

TEST(PasswordFile, IsRefusedWithItsNameAndTheCause) {
  const TempFolder folder;
  const auto refused = [&](const std::string& cause) {
    EXPECT_THAT([&] { read_password_file(folder / "pw.txt"); },
                ThrowsMessage<Error>(AllOf(HasSubstr("pw.txt"), HasSubstr(cause))));
  };
  refused("does not exist");
  const std::vector<std::pair<std::string, std::string>> cases = {{"", "empty"},
                                                                  {" \r\n", "empty"},
                                                                  {"\xEF\xBB\xBF\n", "empty"},
                                                                  {"\xFF\xFE", "empty"},
                                                                  {"p\xE4ss", "UTF-8"},
                                                                  {"a\0bc"s, "UTF-8"},
                                                                  {"\xFF\xFEx", "UTF-8"},
                                                                  {"\xFF\xFE\0\xD8"s, "UTF-8"},
                                                                  {"one\ntwo", "more than one line"},
                                                                  {std::string(1025, 'x'), "shorter"},
                                                                  {std::string(100'000, 'x'), "longer than"}};
  for (const auto& [contents, cause] : cases) {
    test::write_file(folder / "pw.txt", contents);
    refused(cause);
  }
}

TEST(Password, IsRandomOverItsWholeAlphabet) {
  std::set<std::string> passwords;
  std::set<char> symbols;
  for (int i = 0; i < 200; ++i) {
    const std::string password = *passwords.insert(make_password()).first;
    EXPECT_EQ(password.size(), 19U);
    symbols.insert(password.begin(), password.end());
  }
  EXPECT_EQ(passwords.size(), 200U);
  EXPECT_EQ(symbols.size(), 31U + 1);
}

TEST(Fingerprint, IsTakenAsOtherToolsShowIt) {
  std::string with_colons = "AB";
  std::string plain = "ab";
  for (int i = 1; i < 32; ++i) {
    with_colons += ":0F";
    plain += "0f";
  }
  for (const std::string& text : {plain, with_colons, replaced(with_colons, ":", " "), "SHA256:" + plain,
                                  "sha256 Fingerprint=" + with_colons}) {
    EXPECT_EQ(parse_fingerprint(text), plain) << text;
  }
  for (const std::string& text : {""s, plain.substr(1), plain + "0", replaced(plain, "a", "g")}) {
    EXPECT_THROW(parse_fingerprint(text), UsageError) << text;
  }
}

TEST(Credentials, FormatOneIsReadAndWritten) {
  for (const std::string& contents : {kCredentials, "\xEF\xBB\xBF" + replaced(kCredentials, "\n", "\r\n")}) {
    const Credentials credentials = parse_credentials(contents);
    EXPECT_EQ(credentials.password, "abcd-efgh-jkmn-pqrs");
    EXPECT_EQ(credentials.identity.fingerprint(), kFingerprint);
    EXPECT_EQ(format_credentials(credentials), kCredentials);
  }
}

TEST(Credentials, AreReadAsPeopleEditThem) {
  const std::string line = "password abcd-efgh-jkmn-pqrs\n";
  for (const std::string& contents :
       {replaced(kCredentials, "password ", "password  "), replaced(kCredentials, "password ", "password\t"),
        replaced(kCredentials, "password ", "  Password \t "), "# mine\n" + kCredentials + "# end",
        replaced(kCredentials, line, "#password old\n" + line + "  # changed in May\n"), kCredentials + line,
        replaced(kCredentials, line, "") + line}) {
    const Credentials credentials = parse_credentials(contents);
    EXPECT_EQ(format_credentials(credentials), kCredentials) << contents;
  }
  EXPECT_EQ(parse_credentials(replaced(kCredentials, "abcd-", "#a  #b ")).password, "#a  #b efgh-jkmn-pqrs");
}

TEST(Credentials, DamageAnywhereInThePemIsNoticedOrHarmless) {
  for (std::size_t at = kCredentials.find("-----"); at < kCredentials.size() - 1; at += 3) {
    EXPECT_THROW(parse_credentials(kCredentials.substr(0, at)), Error) << at;
    std::string changed = kCredentials;
    changed[at] = changed[at] == 'A' ? 'Q' : 'A';
    try {
      EXPECT_EQ(parse_credentials(changed).identity.fingerprint(), kFingerprint) << at;
    } catch (const Error&) {
    }
  }
}

TEST(Credentials, ADamagedFileIsReportedAndKept) {
  const TempFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "first line"},
      {std::string(600, '\0'), "first line"},
      {replaced(kCredentials, "credentials 1", "credentials 2"), "newer framewire"},
      {replaced(kCredentials, "abcd-efgh-jkmn-pqrs", ""), "password is damaged"},
      {replaced(kCredentials, "pqrs\n", "pqrs\npassword new\n"), "more than one password"},
      {kCredentials + "password new", "more than one password"},
      {kCredentials.substr(0, 200), "certificate is damaged"}};
  for (const auto& [contents, cause] : cases) {
    test::write_file(folder / "credentials", contents);
    EXPECT_THAT([&] { load_or_make_credentials(folder / "credentials"); },
                ThrowsMessage<Error>(HasSubstr(cause)));
    EXPECT_EQ(read_file(folder / "credentials"), contents);
  }
}

TEST(Credentials, ServersThatStartTogetherAgree) {
  const TempFolder folder;
  std::vector<std::future<Credentials>> starts(6);
  for (auto& start : starts)
    start = std::async(std::launch::async, load_or_make_credentials, folder / "new" / "file");
  std::set<std::string> results;
  for (auto& start : starts) results.insert(format_credentials(start.get()));
  EXPECT_THAT(results, testing::ElementsAre(read_file(folder / "new" / "file")));
}

// Its passphrase is "test", and it guards nothing.
constexpr const char* kLockedKey = R"(-----BEGIN ENCRYPTED PRIVATE KEY-----
MIHsMFcGCSqGSIb3DQEFDTBKMCkGCSqGSIb3DQEFDDAcBAglx18e5tCsVAICCAAw
DAYIKoZIhvcNAgkFADAdBglghkgBZQMEAQIEEOwOTB3H3HDV+va8fYDMyuEEgZCU
WsFajT2lsrpZyRQ/6QXbJPwfPjPzIgKFKOzQSYpC8h6Pc80PskNWuoxutj+CqXpB
yRIxuMgY319Gp5FJx/JwYnInvsyy8J5W+mvnnWHWZ2IB5scDL8k8t+nBkcNgGSes
m5i1tXSaReDQ77kT6tIIKbG9qQdRcxP53PiVegWwSzsG4rjxmpZsMLiK+OioTiw=
-----END ENCRYPTED PRIVATE KEY-----
)";

TEST(Identity, TheUsersFilesAreCheckedAndMayHoldAChain) {
  const TempFolder folder;
  const Identity own = Identity::make({"192.0.2.1"});
  test::write_file(folder / "chain", "\xEF\xBB\xBF" + replaced(own.pem(), "\n", "\r\n") + kCredentials);
  test::write_file(folder / "key", own.pem());
  test::write_file(folder / "other", kCredentials);
  test::write_file(folder / "locked", kLockedKey);
  test::write_file(folder / "empty", "");
  const Identity loaded = Identity::from_files(folder / "chain", folder / "key");
  EXPECT_EQ(loaded.fingerprint(), own.fingerprint());
  EXPECT_THAT(loaded.pem(), HasSubstr(kCredentials.substr(kCredentials.find("-----"), 200)));

  const auto refused = [&](const char* certificate, const char* key, const char* cause) {
    EXPECT_THAT([&] { Identity::from_files(folder / certificate, folder / key); },
                ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refused("chain", "other", "does not belong");
  refused("chain", "locked", "passphrase");
  refused("chain", "empty", "the key is damaged");
  refused("empty", "key", "the certificate is damaged");
  refused("missing", "key", "does not exist");
}

TEST(KnownServers, FormatOneIsReadAndWritten) {
  const TempFolder folder;
  const std::string other(64, 'a');
  remember_fingerprint(folder / "known", {"Desk", 5900}, kFingerprint);
  remember_fingerprint(folder / "known", {"::1", 5901}, other);
  EXPECT_EQ(read_file(folder / "known"),
            "framewire known-servers 1\ndesk:5900 " + kFingerprint + "\n[::1]:5901 " + other + "\n");
  EXPECT_EQ(remembered_fingerprint(folder / "known", {"DESK", 5900}), kFingerprint);
  EXPECT_EQ(remembered_fingerprint(folder / "known", {"::1", 5901}), other);
  EXPECT_EQ(remembered_fingerprint(folder / "known", {"desk", 5901}), std::nullopt);
}

TEST(KnownServers, AreReadAsPeopleEditThemAndTheirCommentsAreKept) {
  const TempFolder folder;
  const std::string edited = "# my servers\nframewire  known-servers\t1\n# the office\ndesk:5900\t " +
                             kFingerprint + "\t# by the door\n";
  test::write_file(folder / "known", replaced(edited, "\n", "\r\n"));
  EXPECT_EQ(remembered_fingerprint(folder / "known", {"desk", 5900}), kFingerprint);
  remember_fingerprint(folder / "known", {"lab", 1}, kFingerprint);
  EXPECT_EQ(read_file(folder / "known"), edited + "lab:1 " + kFingerprint + "\n");
}

TEST(KnownServers, ThoseWhoStoreAtOnceLoseNoEntry) {
  const TempFolder folder;
  std::vector<std::future<void>> writers;
  for (std::uint16_t port = 1; port <= 12; ++port) {
    writers.push_back(std::async(std::launch::async, [&, port] {
      remember_fingerprint(folder / "known", {"desk", port}, kFingerprint);
    }));
  }
  for (auto& writer : writers) writer.get();
  EXPECT_EQ(parse_known_servers(read_file(folder / "known").value()).size(), writers.size());
}

TEST(KnownServers, ADamagedFileIsReportedAndKept) {
  const TempFolder folder;
  const std::string header = "framewire known-servers 1\n";
  for (const std::string& contents : {""s, "framewire known-servers 2\n"s, header + "desk:1\n",
                                      header + "desk:1 abc\n", header + "desk " + kFingerprint}) {
    test::write_file(folder / "known", contents);
    EXPECT_THROW(remembered_fingerprint(folder / "known", {"desk", 1}), Error) << contents;
    EXPECT_THROW(remember_fingerprint(folder / "known", {"desk", 1}, kFingerprint), Error);
    EXPECT_EQ(read_file(folder / "known"), contents);
  }
}

}  // namespace
}  // namespace framewire::net
