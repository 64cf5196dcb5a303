#include "server/lobby.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <future>

#include "support/environment.hpp"

namespace framewire {
namespace {

// A peer that says nothing.
class Silent final : public net::Connection {
 public:
  explicit Silent(std::string host) : host_(std::move(host)) {}

  std::size_t read_some(std::span<std::uint8_t> /*buffer*/, TimePoint /*deadline*/) override {
    ended_.wait();
    return 0;
  }
  void write(ByteSpan /*data*/) override {}
  void wake() override {}
  void close() override {
    if (!closed.exchange(true)) end_.set_value();
  }
  std::string peer() const override { return host_ + ":1"; }

  std::atomic<bool> closed = false;

 private:
  std::string host_;
  std::promise<void> end_;
  std::future<void> ended_ = end_.get_future();
};

std::shared_ptr<Silent> arrive(Lobby& lobby, const std::string& host, bool logs_in = false,
                               bool idle = false) {
  auto peer = std::make_shared<Silent>(host);
  const auto settled = std::make_shared<std::promise<void>>();
  lobby.admit(peer, [=](Guest& guest) {
    if (logs_in && guest.take_seat()) guest.set_deadline(kNever);
    guest.set_idle(idle);
    settled->set_value();
    guest.connection()->read_some({}, kNever);
  });
  settled->get_future().wait();
  return peer;
}

TEST(Lobby, TheOldestOfTheMostCrowdedAddressGivesWay) {
  std::deque<std::shared_ptr<Silent>> crowd;
  std::shared_ptr<Silent> viewer;
  {
    Lobby lobby(1, 1h);
    viewer = arrive(lobby, "crowd", true);
    const auto loner = arrive(lobby, "loner");
    for (int i = 0; i < 200; ++i) crowd.push_back(arrive(lobby, "crowd"));
    EXPECT_FALSE(viewer->closed);
    EXPECT_FALSE(loner->closed);
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      EXPECT_EQ(crowd[i]->closed, i < crowd.size() - (Lobby::kMaxWaiting - 1)) << i;
    }
  }
  EXPECT_TRUE(viewer->closed);
  EXPECT_TRUE(crowd.back()->closed);
}

TEST(Lobby, TheIdleGiveWayFirst) {
  Lobby lobby(1, 1h);
  const auto oldest = arrive(lobby, "crowd");
  const auto idle_loner = arrive(lobby, "loner", false, true);
  const auto idle_in_crowd = arrive(lobby, "crowd", false, true);
  for (std::size_t i = 3; i < Lobby::kMaxWaiting; ++i) arrive(lobby, "crowd");
  for (const auto& next : {idle_in_crowd, idle_loner, oldest}) {
    EXPECT_FALSE(next->closed);
    arrive(lobby, "crowd");
    EXPECT_TRUE(next->closed);
  }
}

TEST(Lobby, OnlyThoseWithoutASeatRunOutOfTime) {
  Lobby lobby(1, 2s);
  const auto viewer = arrive(lobby, "a", true);
  const auto one_too_many = arrive(lobby, "b", true);
  const auto silent = arrive(lobby, "c");
  EXPECT_TRUE(test::wait_until([&] { return silent->closed && one_too_many->closed; }));
  EXPECT_FALSE(viewer->closed);
}

}  // namespace
}  // namespace framewire
