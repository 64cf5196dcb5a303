#include <fcntl.h>
#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <future>
#include <set>
#include <thread>

#include "net/connection_table.hpp"
#include "net/tls.hpp"
#include "os/posix/descriptor.hpp"
#include "receiver/login.hpp"
#include "server/login/acceptor_fixture.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"
#include "support/posix/limits.hpp"

namespace framewire::test {
namespace {

using namespace std::string_literals;

std::set<int> open_descriptors() {
  std::set<int> numbers;
  for (int number = 0; number < 1024; ++number) {
    if (fcntl(number, F_GETFD) >= 0) numbers.insert(number);
  }
  return numbers;
}

int threads_awake() {
  int count = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task"))
    count += has(read_file(thread.path() / "status"), "State:\tS") ? 0 : 1;
  return count;
}

class LoadTest : public AcceptorTest {
 protected:
  LoadTest() {
    options.web_port = 0;
    start();
    good = watch();
  }

  std::unique_ptr<net::Connection> knock_on_web() const {
    const std::size_t host = info.web_url.find("//") + 2;
    return net::connect(net::parse_address(info.web_url.substr(host, info.web_url.size() - host - 1)));
  }

  // Goes wrong at a random point of a random route.
  std::shared_ptr<net::Connection> misbehave(Random& random) const {
    const bool web = random.one_in(2);
    std::shared_ptr<net::Connection> client = web ? knock_on_web() : knock();
    std::string words = web ? "GET /websockify HTTP/1.1\r\nHost: a\r\n\r\n"
                            : "RFB 003.008\n\x13\0\2\0\0\1\6\x16\3\1\xFF\xFF"s;
    if (random.one_in(50)) {
      if (!web) ask_for_tls(net::HandshakeIo(*client, soon()));
      client = net::connect_tls(client, soon()).connection;
      if (!web) words = "\x7F\xFF\xFF\xFF\x7F\xFF\xFF\xFF";
    }
    words.resize(static_cast<std::size_t>(random.between(0, static_cast<int>(words.size()))));
    if (random.one_in(3))
      words.append(static_cast<std::size_t>(random.between(1, 20'000)), static_cast<char>(random.bits()));
    send_text(*client, words);
    return client;
  }

  std::unique_ptr<net::Connection> good;
};

TEST_F(LoadTest, TenThousandBadClientsLeakNothingAndDisturbNobody) {
  const ScopedLimit cap = cap_memory(1024);
  const std::set<int> descriptors = open_descriptors();
  const long threads = status_number("Threads");
  const long resident_kb = status_number("VmRSS");
  Random random(5);
  std::deque<std::shared_ptr<net::Connection>> lingering;
  // Under a sanitizer each thread is slow to start.
  for (int i = 0; i < (kSanitized ? 1000 : 10'000); ++i) {
    try {
      const auto client = misbehave(random);
      if (random.one_in(4)) lingering.push_back(client);
    } catch (const net::ConnectionClosed&) {
      // The acceptor was quicker.
    }
    if (lingering.size() > 2 * net::ConnectionTable::kMaxWaiting) lingering.pop_front();
    if (i % 100 != 0) continue;
    ASSERT_TRUE(echoes(*good));
    // The kernel still counts a thread for a moment after it has been joined.
    ASSERT_LE(status_number("Threads"), threads + static_cast<long>(net::ConnectionTable::kMaxWaiting) + 16);
  }
  EXPECT_TRUE(echoes(*watch()));
  lingering.clear();
  EXPECT_TRUE(
      wait_until([&] { return open_descriptors() == descriptors && status_number("Threads") <= threads; }));
  if (!kSanitized) {
    EXPECT_LT(status_number("VmHWM") - resident_kb, 32 * 1024);
  }
}

TEST_F(LoadTest, InRealTimeSilentSlowAndStalledClientsCostOnlyThemselves) {
  limits.login_timeout = 1s;
  start();
  good = watch();
  // Remmina asks its user for the certificate before it starts TLS.
  const std::shared_ptr asking = knock();
  ask_for_standard_tls(*asking);
  const auto stalled = watch();
  auto stuffing = std::async(std::launch::async, [&] {
    for (const std::string data(1 << 20, 'x');;) send_text(*stalled, data);
  });
  const auto silent = knock();
  const auto slow = knock_on_web();
  const TimePoint limit = soon();
  const auto trickle = [&] {
    for (send_text(*slow, "GET /"); Clock::now() < limit; std::this_thread::sleep_for(100ms)) {
      send_text(*slow, "x");
      EXPECT_TRUE(echoes(*good));
    }
  };
  EXPECT_THROW(trickle(), net::ConnectionClosed);
  EXPECT_EQ(read_to_end(*silent), "RFB 003.008\n");
  EXPECT_TRUE(log.comes_to_say("did not log in in time", 2));
  const auto late = net::connect_tls(asking, soon()).connection;
  EXPECT_NO_THROW(log_in_with_password(net::HandshakeIo(*late, soon()), rfb::Version::k38, info.password));
  EXPECT_TRUE(echoes(*good));

  acceptor.reset();
  stalled->close();
  EXPECT_THROW(stuffing.get(), net::ConnectionClosed);
}

TEST_F(LoadTest, RunningOutOfDescriptorsPasses) {
  if (kSanitized) GTEST_SKIP() << "UBSan needs descriptors of its own to check a virtual call";
  std::unique_ptr<net::Connection> unlucky;
  {
    const ScopedLimit limit(RLIMIT_NOFILE, 200);
    std::vector<Descriptor> hoard;
    while (Descriptor copy{dup(STDERR_FILENO)}) hoard.push_back(std::move(copy));
    hoard.resize(hoard.size() - 2);  // For our end of the connection.
    unlucky = knock();
    EXPECT_TRUE(log.comes_to_say("cannot take new connections"));
    EXPECT_TRUE(echoes(*good));
  }
  EXPECT_TRUE(echoes(*watch()));
}

TEST_F(LoadTest, RunningOutOfThreadsPasses) {
  if (kSanitized) GTEST_SKIP() << "sanitizers do not run under a memory cap";
  {
    const ScopedLimit cap = cap_memory(4);
    std::vector<std::unique_ptr<net::Connection>> clients(net::ConnectionTable::kMaxWaiting);
    for (auto& client : clients) client = knock();
    EXPECT_TRUE(log.comes_to_say("cannot take new connections"));
    EXPECT_TRUE(echoes(*good));
  }
  EXPECT_TRUE(echoes(*watch()));
}

TEST_F(AcceptorTest, CredentialsThatAreOpenToOthersGetAWarning) {
  int warnings = 0;
  start();
  for (const int mode : {0600, 0400, 0640, 0604, 0620, 0602}) {
    std::filesystem::permissions(home / "framewire/credentials", static_cast<std::filesystem::perms>(mode));
    start();
    if ((mode & 077) != 0) ++warnings;
    EXPECT_EQ(std::ranges::count(log.text(), '\n'), warnings) << std::oct << mode;
  }
  EXPECT_TRUE(log.comes_to_say("chmod 600", 4));
}

TEST_F(AcceptorTest, NoDescriptorReachesAChildProcess) {
  const std::set<int> before = open_descriptors();
  options.web_port = 0;
  start();
  const auto viewer = watch();
  const std::set<int> after = open_descriptors();
  EXPECT_GT(after.size(), before.size());
  for (const int number : after)
    EXPECT_TRUE(before.contains(number) || (fcntl(number, F_GETFD) & FD_CLOEXEC) != 0);
}

TEST_F(LoadTest, AnIdleGateNeverWakes) {
  const auto sleeps_of_others = [] {
    rusage all{};
    rusage own{};
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &own);
    return all.ru_nvcsw - own.ru_nvcsw;
  };
  if (kSanitized) GTEST_SKIP() << "sanitizers have a ticking thread of their own";
  EXPECT_TRUE(wait_until([&] {
    const long before = sleeps_of_others();
    std::this_thread::sleep_for(1200ms);
    // A thread whose timer has run out is awake until it sleeps again, which counts. So however busy the
    // machine is, no wake-up escapes both checks.
    return threads_awake() == 1 && sleeps_of_others() == before;
  }));
}

}  // namespace
}  // namespace framewire::test
