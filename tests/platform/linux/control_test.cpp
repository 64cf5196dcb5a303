// What a real terminal receives from a Controller, on each kind of desktop.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "control/input_router.hpp"
#include "framewire/capture.hpp"
#include "framewire/control.hpp"
#include "platform/linux/portal/portal_desktop.hpp"
#include "platform/linux/terminal.hpp"
#include "platform/linux/wayland/backend.hpp"
#include "platform/linux/wayland/sway.hpp"
#include "support/messages.hpp"
#include "support/posix/xvfb.hpp"

namespace framewire::test {
namespace {

// Each desktop is 640x480, and has a German layout but for Mutter.
class Controlled : public testing::TestWithParam<std::string> {
 protected:
  Controlled() {
    if (GetParam() == "x11") {
      variables_.emplace(xvfb_.emplace().variables());
      run({"setxkbmap", "de"});
    } else if (GetParam() == "wayland") {
      Variables variables = sway_.emplace(Size{640, 480}).variables();
      variables["XKB_DEFAULT_LAYOUT"] = "de";
      variables_.emplace(variables);
    } else {
      mutter_.emplace().start_mutter({640, 480});
      // Without a mouse, the terminal would learn of the pointer only after the first click.
      mouse_.emplace(mutter_->bus_address()).move_to({0, 0});
    }
    terminal.emplace(xvfb_ ? Terminal::Kind::kXterm : Terminal::Kind::kFoot, Variables{});
  }

  void start(CaptureOptions options) {
    options.backend = GetParam();
    options.control = true;
    controller.emplace(capture.emplace(options));
    terminal->await_keys([&](char letter) { tap({.keysym = static_cast<std::uint32_t>(letter)}); });
  }
  void tap(Key key) {
    controller->set_key(key, true);
    controller->set_key(key, false);
  }
  bool is_german() const { return !mutter_; }
  // Terminals count pixels from 1.
  static std::string report(int button, Point at, char action = 'M') {
    return fmt::format("\x1b[<{};{};{}{}", button, at.x + 1, at.y + 1, action);
  }

 private:
  std::optional<Xvfb> xvfb_;
  std::optional<Sway> sway_;
  std::optional<PortalDesktop> mutter_;
  std::optional<MutterMouse> mouse_;
  std::optional<ScopedVariables> variables_;

 protected:
  std::optional<Terminal> terminal;
  std::optional<Capture> capture;
  std::optional<Controller> controller;
};

TEST_P(Controlled, KeysMeanWhatTheLayoutOrTheKeysymSays) {
  start({});
  tap({0x15});
  EXPECT_TRUE(terminal->receives(is_german() ? "z" : "y"));
  for (const std::uint32_t keysym : {'y', 'Z', '@', '/'}) tap({.keysym = keysym});
  EXPECT_TRUE(terminal->receives("yZ@/"));
  controller->set_key({0x1d}, true);
  tap({.keysym = 'a'});
  controller.emplace(*capture);
  tap({0x1e});
  EXPECT_TRUE(terminal->receives("\1a"));
  // Mutter drops a keysym that its layout lacks.
  if (!is_german()) return;

  controller->set_key({0xb8}, true);
  tap({0x12});
  controller->release_all();
  for (const Key key : {Key{0x0d}, Key{0x12}, Key{.keysym = 0xfe52}, Key{.keysym = 'o'}}) tap(key);
  EXPECT_TRUE(terminal->receives("€éô"));
  controller->set_key({.keysym = 0xffe1}, true);
  for (const std::uint32_t keysym : {0x23, 0x0100044f, 0x01007a93}) tap({.keysym = keysym});
  EXPECT_TRUE(terminal->receives("#я窓"));
}

TEST_P(Controlled, PointsGoBackThroughRegionAndScale) {
  // Wayland refuses a region.
  const bool has_region = GetParam() == "x11";
  start(has_region ? CaptureOptions{.region = Rect{100, 60, 300, 300}, .size = Size{100, 100}}
                   : CaptureOptions{.size = Size{128, 96}});
  const Point inside = has_region ? Point{131, 121} : Point{52, 102};
  const Point corner = has_region ? Point{398, 358} : Point{637, 477};
  controller->move_pointer({10, 20});
  controller->set_button(MouseButton::kRight, true);
  EXPECT_TRUE(terminal->receives(report(2, inside)));
  controller->move_pointer({5000, 5000});
  EXPECT_TRUE(terminal->is_dragged(report(34, corner)));
  controller->set_button(MouseButton::kRight, false);
  EXPECT_TRUE(terminal->receives(report(2, corner, 'm')));
  // In the screen's corner, a terminal has a margin that takes no press.
  controller->move_pointer({10, 20});
  controller->set_button(MouseButton::kMiddle, true);
  controller->release_all();
  EXPECT_TRUE(terminal->receives(report(1, inside) + report(1, inside, 'm')));
}

INSTANTIATE_TEST_SUITE_P(On, Controlled, testing::Values("x11", "wayland", "portal"),
                         [](const auto& each) { return each.param; });

using ControlledXvfb = Controlled;

TEST_P(ControlledXvfb, AWindowGetsAllButtonsAndAnotherGetsNothing) {
  start({.window = "terminal"});
  run({"xdotool", "search", "--name", "terminal", "windowmove", "--sync", "40", "30"});
  controller->move_pointer({10, 20});
  controller->set_button(MouseButton::kBack, true);
  controller->set_button(MouseButton::kForward, true);
  controller->scroll({0, -1});
  EXPECT_TRUE(terminal->receives(report(128, {10, 20}) + report(129, {10, 20}) + report(64, {10, 20})));
  controller->release_all();
  EXPECT_TRUE(terminal->receives(report(128, {10, 20}, 'm') + report(129, {10, 20}, 'm')));

  Terminal cover(Terminal::Kind::kXterm, {});
  controller->set_button(MouseButton::kLeft, true);
  tap({.keysym = 'a'});
  controller.reset();
  capture.reset();
  run({"xdotool", "key", "b"});
  EXPECT_TRUE(cover.receives("b"));
}

INSTANTIATE_TEST_SUITE_P(On, ControlledXvfb, testing::Values("x11"));

using ControlledSway = Controlled;

TEST_P(ControlledSway, TheClipboardGoesBothWays) {
  start({.clipboard = true});
  controller->set_clipboard("to there 窓");
  EXPECT_TRUE(wait_until([] { return run({"wl-paste", "-n"}).out == "to there 窓"; }));
  const std::string longest(kMaxClipboardBytes, 'x');
  const Process copier({"wl-copy", "--foreground", "--type", "text/plain;charset=utf-8"}, {}, longest);
  EXPECT_TRUE(wait_until([&] { return controller->take_clipboard() == longest; }));
}

INSTANTIATE_TEST_SUITE_P(On, ControlledSway, testing::Values("wayland"));

// The router is called directly, so each key has been sent or dropped when the call returns.
TEST(SwayWithTwoMonitors, KeysGoOnlyToAWindowOnTheSharedOne) {
  const Sway sway({640, 480});
  const ScopedVariables variables(sway.variables());
  Terminal terminal(Terminal::Kind::kFoot, {});
  const MakeInjector make_injector = make_wayland_backend()->injector_maker();
  std::optional<InputRouter> router(make_injector({}));
  PictureMapping mapping{{}, {640, 480}, {640, 480}};
  const auto set_key = [&](std::uint32_t keysym, bool down) {
    router->route(KeyInput{{.keysym = keysym}, down}, mapping);
  };
  const auto type = [&](char letter) {
    for (const bool down : {true, false}) set_key(letter, down);
  };
  constexpr std::uint32_t kShift = 0xffe1;
  constexpr std::uint32_t kAlt = 0xffe9;
  terminal.await_keys(type);

  sway.command(
      "create_output; output HEADLESS-1 position 0 0; output HEADLESS-2 mode 640x480 position 640 0");
  EXPECT_THROW(type('-'), Error) << "so that DesktopControl makes the injector anew";
  router.emplace(make_injector({}));
  terminal.await_keys(type);
  set_key(kAlt, true);
  type('d');
  set_key(kAlt, false);

  set_key(kShift, true);
  sway.command("fullscreen disable; move container to output HEADLESS-2; focus output HEADLESS-2");
  router->check_focus(mapping);
  EXPECT_FALSE(router->holds_anything());
  type('-');
  mapping.origin.corner = {640, 0};
  type('a');
  mapping = {{}, {1280, 480}, {1280, 480}};
  type('b');
  EXPECT_TRUE(terminal.receives("ab"));
}

TEST(OnXWayland, ControlOfAWindowIsRefused) {
  const Sway sway({320, 240}, true);
  Variables variables = sway.variables();
  variables["DISPLAY"] = sway.x_display();
  const ScopedVariables scoped(variables);
  for (const char* backend : {"auto", "x11"}) {
    EXPECT_THAT(
        message_of<UsageError>([&] { Capture({.backend = backend, .window = "any", .control = true}); }),
        testing::HasSubstr("XWayland"));
  }
}

}  // namespace
}  // namespace framewire::test
