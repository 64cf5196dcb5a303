#include <gmock/gmock.h>

#include <list>
#include <map>
#include <thread>

#include "feed/notice_mailbox.hpp"
#include "support/canvas.hpp"
#include "support/changes.hpp"
#include "support/environment.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

class Notices : public testing::Test {
 protected:
  using State = Status::State;

  const Status locked{State::kPaused, "dxgi", "the presenter's advice", ErrorCode::kScreenLocked};
  Canvas canvas;
  const std::shared_ptr<Hub> hub = hub_of(canvas);
};

TEST_F(Notices, PicturesBearOneWhileTheyAreNotLive) {
  const Image picture = solid_image({400, 200}, 0x808080);
  Mailbox plain(hub);
  NoticeMailbox audience(hub);
  NoticeMailbox early(hub, {.size_without_picture = {64, 48}});
  const auto next_is = [&](const Image& expected) {
    if (!audience.has_picture()) return false;
    const std::optional<Delivery> delivery = audience.take(kNever);
    return delivery && delivery->changes.dirty == picture.view().bounds() &&
           same_pixels(delivery->picture.pixels, expected.view()) && !audience.has_picture() &&
           !audience.take();
  };
  hub->set_status(locked);
  EXPECT_FALSE(audience.has_picture());
  EXPECT_EQ(early.take().value().picture.pixels.size, (Size{64, 48}));

  push(canvas, picture);
  EXPECT_TRUE(next_is(picture));
  EXPECT_TRUE(plain.take());
  hub->set_status(locked);
  const Image paused = Notice{"Paused: the screen is locked"}.paint(picture.view(), picture.size());
  EXPECT_EQ(*paused.view().data & kColourMask, 0x404040U);
  EXPECT_TRUE(next_is(paused));
  hub->set_status({State::kRunning});
  EXPECT_TRUE(next_is(picture));

  hub->set_status({State::kEnded, "x11", "closed", ErrorCode::kShareEnded});
  EXPECT_TRUE(next_is(Notice::of_end().paint({}, picture.size())));
  audience.set_own_notice(Notice::of_end());
  EXPECT_TRUE(next_is(Notice::of_end().paint({}, picture.size())));
  EXPECT_FALSE(plain.take());
  EXPECT_EQ(canvas.stats().frames, 1U);
}

TEST_F(Notices, AllConsumersShareOnePaintedPictureWhichIsFreedAfterThePause) {
  push(canvas, noise_image({64, 48}, 1));
  hub->set_status(locked);
  std::list<NoticeMailbox> audience;
  const std::weak_ptr<const void> painted = audience.emplace_back(hub).take().value().picture.lease;
  // Another notice in between must not make the first be painted again.
  NoticeMailbox leaving(hub);
  leaving.set_own_notice(Notice::of_end());
  {
    std::list<std::jthread> threads;
    for (int count = 0; count < 20; ++count) {
      EXPECT_NE(leaving.take_current().value().picture.lease, painted.lock());
      threads.emplace_back([&, &mailbox = audience.emplace_back(hub)] {
        EXPECT_EQ(mailbox.take_current().value().picture.lease, painted.lock());
      });
    }
  }
  hub->set_status({State::kRunning});
  for (NoticeMailbox& mailbox : audience) EXPECT_TRUE(mailbox.take());
  EXPECT_TRUE(painted.expired());
}

TEST_F(Notices, ConsumersStayExactAndEachSequenceNumberMeansOnePicture) {
  RandomDesktop desktop(1, {160, 120});
  Random random(2);
  push(canvas, desktop.view());
  struct Consumer {
    explicit Consumer(const std::shared_ptr<Hub>& hub) : mailbox(hub, {.moves = true}) {}
    NoticeMailbox mailbox;
    Image mirror;
    bool shows_notices = true;
    Notice own_notice;
  };
  std::list<Consumer> consumers;
  for (int count = 0; count < 3; ++count) consumers.emplace_back(hub).mirror = Image(desktop.view().size);
  std::map<std::uint64_t, Image> pictures;

  for (int step = 0; step < 400; ++step) {
    if (random.one_in(2)) {
      desktop.change();
      push(canvas, desktop.view());
    }
    if (random.one_in(2)) hub->set_status(random.one_in(2) ? locked : Status{State::kRunning});
    for (auto& [mailbox, mirror, shows_notices, own_notice] : consumers) {
      if (random.one_in(9)) mailbox.set_notices(shows_notices = !shows_notices);
      if (random.one_in(9))
        mailbox.set_own_notice(own_notice = random.one_in(3) ? Notice::of_end() : Notice{});
      if (random.one_in(3)) continue;
      const bool has_picture = mailbox.has_picture();
      if (const auto delivery = random.one_in(2) ? mailbox.take() : mailbox.take_current()) {
        const ImageView pixels = delivery->picture.pixels;
        ASSERT_TRUE(has_picture || delivery->changes.empty()) << "step " << step;
        apply_changes(delivery->changes, pixels, mirror.view());
        const Image& first = pictures.try_emplace(delivery->picture.sequence, copy_of(pixels)).first->second;
        ASSERT_TRUE(same_pixels(pixels, first.view())) << "step " << step;
      }
      ASSERT_FALSE(mailbox.has_picture()) << "step " << step;
      const Notice due = own_notice.text.empty() ? Notice::of(hub->status()) : own_notice;
      const Image expected = shows_notices && !due.text.empty() ? due.paint(desktop.view(), mirror.size())
                                                                : copy_of(desktop.view());
      ASSERT_TRUE(same_pixels(mirror.view(), expected.view())) << "step " << step;
    }
  }
}

TEST(Notice, FitsPicturesOfEverySize) {
  for (const Size size : {Size{1, 1}, Size{7, 300}, Size{900, 3}, Size{160, 90}}) {
    const Image last = solid_image(size, 0xffffff);
    EXPECT_FALSE(same_pixels(Notice{"Paused: a reason"}.paint(last.view(), size).view(), last.view()));
  }
}

}  // namespace
}  // namespace framewire::test
