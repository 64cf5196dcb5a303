// A receiver's first connection, and its timeouts.
#include <gtest/gtest.h>

#include "framewire/canvas.hpp"
#include "framewire/server.hpp"
#include "receiver/receiver_with_timeouts.hpp"
#include "support/environment.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

// The listener takes connections and never answers, so each log-in times out.
class FirstConnection : public testing::Test {
 protected:
  ErrorCode outcome(const std::stop_token& stop = {}) const {
    return code_of([&] { const ReceiverWithTimeouts receiver(options, timeouts, stop); });
  }

  const Canvas canvas;
  net::Listener silent{{"127.0.0.1", 0}};
  ReceiverOptions options{.address = silent.address().text(), .insecure = true};
  ReceiverTimeouts timeouts{.retry_interval = 1ms, .greeting = 1ms, .login_step = 5ms};
  int failures = 0;
};

TEST_F(FirstConnection, IsTriedAgainForAsLongAsTheCallerSays) {
  const ErrorCode without_retries = outcome();
  EXPECT_TRUE(is_transient(without_retries));
  options.should_retry = [&](const Error&) { return ++failures < 3; };
  EXPECT_EQ(outcome(), without_retries);
  EXPECT_EQ(failures, 3);
}

TEST_F(FirstConnection, AStopEndsTheWaitBetweenTwoTries) {
  std::stop_source stop;
  timeouts.retry_interval = 1h;
  options.should_retry = [&](const Error&) { return stop.request_stop(); };
  EXPECT_EQ(outcome(stop.get_token()), ErrorCode::kCancelled);
}

TEST_F(FirstConnection, SucceedsOnceAFullServerHasRoom) {
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .max_viewers = 1});
  options.address = server.info().address;
  timeouts = {.retry_interval = 10ms};
  std::optional<Receiver> other(options);
  ASSERT_TRUE(wait_until([&] { return server.stats().viewers == 1; }));
  options.should_retry = [&](const Error& error) {
    ++failures;
    other.reset();
    return is_transient(error.code());
  };
  EXPECT_EQ(outcome(), ErrorCode::kNone);
  EXPECT_GT(failures, 0);
}

TEST_F(FirstConnection, ARefusalIsNeverTriedAgain) {
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true});
  options = {.address = server.info().address, .should_retry = [&](const Error&) { return ++failures < 3; }};
  timeouts = {};
  EXPECT_EQ(outcome(), ErrorCode::kServerIsInsecure);
  EXPECT_EQ(failures, 0);
}

}  // namespace
}  // namespace framewire::test
