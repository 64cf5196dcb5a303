// What a Controller and the desktop's programs get of each other's copies, on each kind of desktop.
#include "feed/hub.hpp"
#include "framewire/capture.hpp"
#include "platform/linux/copiers.hpp"
#include "platform/linux/terminal.hpp"
#include "platform/linux/wayland/sway.hpp"
#include "support/posix/xvfb.hpp"

namespace framewire::test {
namespace {

class DesktopClipboard : public testing::TestWithParam<std::string> {
 protected:
  DesktopClipboard() {
    const Variables variables =
        GetParam() == "x11" ? xvfb_.emplace().variables() : sway_.emplace(Size{640, 480}).variables();
    variables_.emplace(with_paste_keys(variables, folder_ / "xterm"));
    terminal.emplace(xvfb_ ? Terminal::Kind::kXterm : Terminal::Kind::kFoot, Variables{});
    programs.emplace(variables).copy("from before");
    controller.emplace(
        capture.emplace(CaptureOptions{.backend = GetParam(), .control = true, .clipboard = true}));
    terminal->await_keys([&](char letter) {
      controller->set_key({.keysym = static_cast<std::uint32_t>(letter)}, true);
      controller->release_all();
    });
    await_clipboard();
  }

  void press_paste() {
    for (const std::uint8_t scan_code : {0x1d, 0x2a, 0x2f}) controller->set_key({scan_code}, true);
    controller->release_all();
  }
  // Afterwards, all that was copied has been seen.
  void await_clipboard() {
    const std::string text = "mark " + std::to_string(++marks_);
    controller->set_clipboard(text);
    EXPECT_TRUE(programs->comes_to_hold(text));
  }

 private:
  TempFolder folder_;
  std::optional<Xvfb> xvfb_;
  std::optional<Sway> sway_;
  std::optional<ScopedVariables> variables_;
  int marks_ = 0;

 protected:
  std::optional<Terminal> terminal;
  std::optional<Copiers> programs;
  std::optional<Capture> capture;
  std::optional<Controller> controller;
};

TEST_P(DesktopClipboard, EachTextLandsAheadOfItsKey) {
  for (const char* text : {"one ", "two ", "three"}) {
    controller->offer_clipboard(text, Clock::now());
    press_paste();
  }
  EXPECT_TRUE(terminal->receives("one two three"));
}

TEST_P(DesktopClipboard, WhatIsNotSharedStillStaysAheadOfAnOlderText) {
  const std::string too_long(8 * kMaxClipboardBytes, 'x');
  const auto offer_after = [&](const std::function<void()>& copy) {
    const TimePoint before = Clock::now();
    copy();
    controller->offer_clipboard("older", before);
    controller->set_key({.keysym = 'a'}, true);
    controller->release_all();
    EXPECT_TRUE(terminal->receives("a"));
  };
  offer_after([&] { programs->copy_picture(); });
  EXPECT_TRUE(programs->holds_picture());
  offer_after([&] { programs->copy_secret("hunter2"); });
  EXPECT_EQ(programs->paste(), "hunter2");
  offer_after([&] {
    const ClipboardInput older{"older", Clock::now()};
    programs->begin_long_copy(too_long);
    EXPECT_TRUE(wait_until([&] { return hub_of(*capture)->input().has_newer_copy_than(older); }));
  });
  EXPECT_TRUE(programs->paste() == too_long);
  await_clipboard();
  EXPECT_EQ(controller->take_clipboard(), std::nullopt);
}

TEST_P(DesktopClipboard, APastedTextReachesNoOtherControllerWhenAManagerTakesItOver) {
  Controller other(*capture);
  controller->offer_clipboard("hunter2", Clock::now(), /*is_secret=*/true);
  ASSERT_TRUE(programs->comes_to_hold("hunter2"));
  EXPECT_TRUE(programs->holds_secret());
  programs->copy("hunter2");
  ASSERT_TRUE(wait_until([&] { return !programs->holds_secret(); }));
  await_clipboard();
  EXPECT_EQ(other.take_clipboard(), std::nullopt);
  programs->copy("public");
  EXPECT_TRUE(wait_until([&] { return other.take_clipboard() == "public"; }));
}

TEST_P(DesktopClipboard, ACopyDuringAPauseIsNeitherSentNorReplaced) {
  Hub& hub = *hub_of(*capture);
  const Status running = hub.status();
  const ClipboardInput older{"older", Clock::now()};
  hub.set_status({Status::State::kPaused, running.backend, "", ErrorCode::kScreenLocked});
  programs->copy("during the pause");
  ASSERT_TRUE(wait_until([&] { return hub.input().has_newer_copy_than(older); }));
  controller->set_clipboard("into the pause");
  hub.set_status(running);

  controller->offer_clipboard(older.text, *older.copied_at);
  press_paste();
  EXPECT_TRUE(terminal->receives("during the pause"));
  await_clipboard();
  EXPECT_EQ(controller->take_clipboard(), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(On, DesktopClipboard, testing::Values("x11", "wayland"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace framewire::test
