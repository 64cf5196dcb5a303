// Control through the real xdg-desktop-portal and Mutter: with the portal's own calls, and with libei.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <mutex>

#include "framewire/capture.hpp"
#include "framewire/control.hpp"
#include "platform/linux/common/clipboard_types.hpp"
#include "platform/linux/portal/backend.hpp"
#include "platform/linux/portal/portal_desktop.hpp"
#include "platform/linux/portal/tokens.hpp"
#include "platform/linux/terminal.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using Version = PortalDesktop::Version;

class PortalControl : public testing::TestWithParam<Version> {
 protected:
  static constexpr Size kFirst{640, 480};
  static constexpr Size kSecond{400, 300};
  // Mutter allows the scale 2 only from this size on.
  static constexpr Size kLarge{1600, 1200};
  static constexpr int kLeftButton = 0, kWheelUp = 64, kWheelDown = 65;

  // Mutter has a virtual monitor for each size, and those of the layout are on.
  void start_desktop(const std::vector<Size>& sizes, const std::vector<MutterMonitor>& layout = {}) {
    desktop_.start_mutter(sizes);
    if (!layout.empty()) arrange(layout);
  }
  void arrange(const std::vector<MutterMonitor>& layout) {
    arrange_mutter_monitors(desktop_.bus_address(), layout);
    user_.monitors = static_cast<int>(layout.size());
  }
  // It fills the monitor at the desktop's corner.
  void open_terminal() {
    // Without a mouse, the terminal would learn of the pointer only after the first click.
    mouse_.emplace(desktop_.bus_address()).move_to({0, 0});
    terminal_.emplace(Terminal::Kind::kFoot, Variables{});
  }

  CaptureOptions with_control(CaptureOptions options = {}) {
    options.backend = "portal";
    options.control = true;
    options.log = [this](LogLevel, std::string_view line) {
      const std::scoped_lock lock(log_mutex_);
      log_ += line;
    };
    return options;
  }
  void take_control(const CaptureOptions& options = {}) {
    controller_.emplace(capture_.emplace(with_control(options)));
    if (terminal_) await_keys();
  }
  void await_keys() {
    terminal_->await_keys([&](char letter) { tap({.keysym = static_cast<std::uint32_t>(letter)}); });
  }
  std::string refusal(const CaptureOptions& options = {}) {
    return message_of<UsageError>([&] { Capture(with_control(options)); });
  }

  void tap(Key key) {
    for (const bool down : {true, false}) controller_->set_key(key, down);
  }
  void paste(std::string_view text) {
    controller_->set_clipboard(text);
    for (const std::uint8_t control_and_shift : {0x1d, 0x2a}) controller_->set_key({control_and_shift}, true);
    tap({0x2f});
    controller_->release_all();
  }
  void click(Point at) {
    controller_->move_pointer(at);
    for (const bool down : {true, false}) controller_->set_button(MouseButton::kLeft, down);
  }
  // Terminals count pixels from 1.
  static std::string report(int button, Point at, char action = 'M') {
    return fmt::format("\x1b[<{};{};{}{}", button, at.x + 1, at.y + 1, action);
  }
  static std::string click_report(Point at) { return report(kLeftButton, at) + report(kLeftButton, at, 'm'); }
  bool logs(std::string_view text) {
    return wait_until([&] {
      const std::scoped_lock lock(log_mutex_);
      return log_.find(text) != std::string::npos;
    });
  }

  PortalDesktop desktop_{GetParam()};
  TestPortal& user_ = desktop_.portal();
  std::optional<MutterMouse> mouse_;
  std::optional<Terminal> terminal_;
  std::mutex log_mutex_;
  std::string log_;
  std::optional<Capture> capture_;
  std::optional<Controller> controller_;
};

using PortalWithoutLibei = PortalControl;
using PortalWithLibei = PortalControl;

INSTANTIATE_TEST_SUITE_P(On, PortalControl, testing::Values(Version::kInstalled, Version::kGnome48),
                         [](const auto& each) { return each.index == 0 ? "Gnome43" : "Gnome48"; });
INSTANTIATE_TEST_SUITE_P(On, PortalWithoutLibei, testing::Values(Version::kInstalled),
                         [](const auto&) { return "Gnome43"; });
INSTANTIATE_TEST_SUITE_P(On, PortalWithLibei, testing::Values(Version::kGnome48),
                         [](const auto&) { return "Gnome48"; });

TEST_P(PortalControl, OnlyAllOfSeveralMonitorsCanBeControlled) {
  start_desktop({kFirst, kSecond}, {{kFirst, {400, 0}}, {kSecond}});
  open_terminal();
  arrange({{kFirst}, {kSecond, {640, 100}}});
  for (const char* monitor : {"", "2"})
    EXPECT_THAT(refusal({.monitor = monitor}), HasSubstr("one monitor of the 2"));
  EXPECT_THAT(refusal({.monitor = "all", .region = Rect{0, 0, 99, 99}}), HasSubstr("leave the region"));
  EXPECT_EQ(user_.starts, 0);
  user_.monitors = 1;
  EXPECT_THAT(refusal({.monitor = "all"}), HasSubstr("choose all of them"));

  user_.monitors = 2;
  take_control({.monitor = "all"});
  EXPECT_EQ(user_.dialogs, 2) << "the choice of too few was not kept";
  click({640 + 30, 100 + 250});
  EXPECT_TRUE(terminal_->receives(click_report({30, 250})));
  // The first lies in the gap above the second monitor.
  for (const Point at : {Point{700, 50}, Point{1020, 380}}) click(at);
  EXPECT_TRUE(terminal_->receives(click_report({380, 280})));
}

TEST_P(PortalControl, KeysStopWhileAMonitorThatIsNotSharedIsPluggedIn) {
  start_desktop({kFirst, kSecond}, {{kFirst}});
  open_terminal();
  take_control();
  arrange({{kFirst}, {kSecond, {640, 0}}});
  tap({.keysym = 'a'});
  ASSERT_TRUE(logs("a monitor that is not shared"));
  arrange({{kFirst}});
  tap({.keysym = 'b'});
  EXPECT_TRUE(terminal_->receives("b"));
}

TEST_P(PortalWithoutLibei, AScaledMonitorIsRefused) {
  start_desktop({kLarge}, {{kLarge, {}, 2}});
  EXPECT_THAT(refusal(), HasSubstr("scaled monitor"));
}

TEST_P(PortalWithoutLibei, KdeGivesEachMonitorAStreamAndANotchIsANotch) {
  user_.become_kde();
  // KDE tells no places, so the picture has them in a row.
  start_desktop({kFirst, kSecond}, {{kFirst, {0, 300}}, {kSecond}});
  EXPECT_THAT(refusal(), HasSubstr("one monitor of the 2"));
  open_terminal();
  take_control({.monitor = "all"});
  click({640 + 30, 250});
  EXPECT_TRUE(terminal_->receives(click_report({30, 250})));
  controller_->scroll({0, -2});
  EXPECT_TRUE(wait_until([&] { return user_.kde_scroll_distance == -30; }));
}

// KDE knows of a second monitor that we have not counted, as when it is plugged in during the dialog.
TEST_P(PortalWithoutLibei, KdeSharesOneMonitorWhenOneWasMeant) {
  user_.become_kde();
  start_desktop({kFirst});
  desktop_.portal().monitors = 2;
  take_control();
  FrameReader reader(*capture_);
  EXPECT_EQ(reader.next(20s).value().size, kFirst);
}

TEST_P(PortalWithLibei, KeysButtonsAndTheWheelAreRightOnAScaledMonitor) {
  start_desktop({kLarge}, {{kLarge, {}, 2}});
  open_terminal();
  take_control();
  tap({0x15});
  for (const std::uint32_t keysym : {'y', 'Z', '@', '/'}) tap({.keysym = keysym});
  // The layout lacks the first.
  for (const std::uint32_t keysym : {0x0100044f, 0x61}) tap({.keysym = keysym});
  EXPECT_TRUE(terminal_->receives("yyZ@/a"));
  for (const Point at : {Point{100, 60}, Point{1560, 1160}}) {
    click(at);
    EXPECT_TRUE(terminal_->receives(click_report(at)));
  }
  for (const int notches : {1, -1}) {
    controller_->scroll({0, notches});
    const std::string line = report(notches > 0 ? kWheelDown : kWheelUp, {1560, 1160});
    EXPECT_TRUE(terminal_->receives(line + line + line)) << "foot scrolls three lines a notch";
  }
  EXPECT_EQ(user_.notify_calls, 0);
  EXPECT_EQ(user_.app_id(), "framewire");
}

TEST_P(PortalWithLibei, ASessionWithoutDevicesFailsAndIsNotRemembered) {
  start_desktop({kFirst});
  take_control();
  controller_.reset();
  capture_.reset();
  ASSERT_NE(portal::load_token(with_control()), "");
  user_.allows_devices = false;
  EXPECT_THAT([&] { Capture{with_control()}; },
              testing::Throws<Error>(testing::Property(&Error::code, ErrorCode::kShareEnded)));
  EXPECT_EQ(portal::load_token(with_control()), "");
}

TEST_P(PortalWithLibei, TheClipboardGoesBothWaysAndLandsBeforeThePaste) {
  start_desktop({kFirst});
  open_terminal();
  take_control({.clipboard = true});
  for (const char* text : {"to there 窓", "and more"}) {
    paste(text);
    EXPECT_TRUE(terminal_->receives(text));
  }
  const std::string longest(kMaxClipboardBytes, 'x');
  const Process copier({"wl-copy", "--foreground"}, {}, longest);
  EXPECT_TRUE(wait_until([&] { return controller_->take_clipboard() == longest; }));
}

TEST_P(PortalWithLibei, ASecretStaysOneAfterItsProgramHasGone) {
  using Secrets = Clipboard::Secrets;
  start_desktop({kFirst});
  const auto backend = make_portal_backend();
  const auto source = backend->open({.options = with_control({.clipboard = true})});
  const auto clipboard = backend->clipboard_maker()({});
  std::optional<MutterCopy> copy(std::in_place, desktop_.bus_address(), "hunter2", kSecretType);
  ASSERT_TRUE(clipboard->wait_for_copy());
  EXPECT_TRUE(clipboard->read(Secrets::kSkip).is_secret);
  // Mutter asks for the text before we do, so by then it has its own copy.
  ASSERT_EQ(clipboard->read(Secrets::kRead).text, "hunter2");

  copy.reset();
  ASSERT_TRUE(wait_until([&] { return clipboard->read(Secrets::kRead).text == "hunter2"; }));
  EXPECT_EQ(clipboard->read(Secrets::kSkip).text, "");
  clipboard->wake();
  EXPECT_FALSE(clipboard->wait_for_copy());

  copy.emplace(desktop_.bus_address(), "plain", "text/html");
  ASSERT_TRUE(clipboard->wait_for_copy());
  EXPECT_EQ(clipboard->read(Secrets::kSkip).text, "plain");
}

// The lock is told of as GNOME Shell does it, to the capture's own detector.
TEST_P(PortalWithLibei, ControlAndTheClipboardComeBackAfterALock) {
  const auto set_locked = [](const char* is_locked) {
    run({"dbus-send", "--type=signal", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver.ActiveChanged",
         is_locked});
  };
  start_desktop({kFirst});
  open_terminal();
  take_control({.clipboard = true});
  set_locked("boolean:true");
  ASSERT_TRUE(wait_until([&] { return capture_->status().code == ErrorCode::kScreenLocked; }));
  user_.stop_sharing = true;
  ASSERT_TRUE(logs("for its lock screen"));
  set_locked("boolean:false");
  ASSERT_TRUE(wait_until([&] { return capture_->status().state == Status::State::kRunning; }));
  await_keys();
  paste("again");
  EXPECT_TRUE(terminal_->receives("again"));
  EXPECT_EQ(user_.dialogs, 1);
}

TEST_P(PortalWithLibei, ARefusedClipboardStaysRefusedForThisRunOnly) {
  start_desktop({kFirst});
  user_.allows_clipboard = false;
  take_control({.clipboard = true});
  EXPECT_TRUE(logs("the clipboard is not shared: it was not allowed"));
  EXPECT_EQ(portal::load_token(with_control({.clipboard = true})), "");
}

}  // namespace
}  // namespace framewire::test
