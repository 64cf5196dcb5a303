// A program that uses all that release b490a70 added to the API. It must compile and pass unchanged.
#include <gtest/gtest.h>

#include <atomic>
#include <framewire/framewire.hpp>
#include <future>
#include <type_traits>

namespace {

using namespace framewire;
using namespace std::chrono_literals;

template <typename... Codes>
constexpr bool count_up_from(int number, Codes... codes) {
  return ((static_cast<int>(codes) == number++) && ...);
}

using enum ErrorCode;
static_assert(count_up_from(0, kNone, kOther, kCancelled, kBadOption));
static_assert(count_up_from(10, kNoTarget, kNoBackend, kScreenLocked, kTargetHidden, kShareEnded,
                            kFeedClosed));
static_assert(count_up_from(20, kCannotListen, kCannotListenForWeb, kNeedsListenAddress));
static_assert(count_up_from(30, kUnreachable, kConnectionLost, kServerSilent, kProtocolBroken, kTryLater,
                            kUntrustedServer, kCertificateChanged, kPasswordNeeded, kWrongPassword,
                            kServerIsInsecure, kServerIsSecure));
static_assert(count_up_from(50, kFileExists, kEncoderFailed, kNoNdiRuntime));

static_assert(std::is_same_v<FeedStatus, Status>);
static_assert(std::is_constructible_v<Recorder, const Feed&, RecorderOptions, std::stop_token>);
static_assert(std::is_invocable_v<decltype(&Recorder::finish_unless_stopped), Recorder&, std::stop_token>);

TEST(ApiB490a70, Errors) {
  EXPECT_EQ(Error("a").code(), kOther);
  EXPECT_EQ(Error(kTryLater, "b").code(), kTryLater);
  EXPECT_EQ(UsageError("c").code(), kBadOption);
  EXPECT_EQ(UsageError(kNoTarget, "d").code(), kNoTarget);
  EXPECT_EQ(Status{}.code, kNone);
  EXPECT_THROW(check_options(ReceiverOptions{}), UsageError);
  EXPECT_THROW(read_password_file("there is no such file"), Error);
}

TEST(ApiB490a70, CapturingAndReceiving) {
  const std::stop_source never;
  EXPECT_FALSE(list_targets_unless_stopped("demo", never.get_token()).monitors.empty());
  const Capture capture({.backend = "demo", .size = Size{64, 48}, .max_fps = 30}, never.get_token());
  const Server server(capture, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true});

  std::atomic<int> allocations = 0;
  const auto on_the_heap = [&](Size) {
    ++allocations;
    return PixelMemory{nullptr, 0};
  };
  const Receiver receiver({.address = server.info().address, .insecure = true, .allocate = on_the_heap},
                          never.get_token());
  std::promise<void> running;
  std::atomic<bool> told = false;
  const StatusListener listener(receiver, [&](const FeedStatus& status) {
    if (status.state == FeedStatus::State::kRunning && !told.exchange(true)) running.set_value();
  });
  FrameReader reader(receiver, {}, [] {});
  EXPECT_EQ(reader.next_unless_stopped(30s, never.get_token()).value().size, (Size{64, 48}));
  EXPECT_EQ(running.get_future().wait_for(30s), std::future_status::ready);
  EXPECT_EQ(capture.fps(), 30);
  EXPECT_GT(allocations, 0);
}

}  // namespace
