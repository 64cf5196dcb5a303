#include <fmt/format.h>
#include <gtest/gtest.h>

#include "control/input_router.hpp"
#include "framewire/error.hpp"
#include "image/geometry.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr std::uint32_t kLackingKeysym = 0x01004f60;

struct FakeDesktop {
  Point pointer;
  Region visited;
  std::string events;
  Rect window{100, 50, 200, 100};
  Rect cover;  // another window, above it
  bool window_has_focus = true;
  bool is_grabbed = false;
  bool refuses_keys = false;
  Key layout{0x1e, 'a'};  // the one place whose meaning is known
  Rect monitors{0, 0, 1000, 1000};
};

class FakeInjector final : public Injector {
 public:
  explicit FakeInjector(FakeDesktop& desktop) : desktop_(desktop) {}

  void move_pointer(Point to) override { desktop_.pointer = to; }
  void move_pointer_by(Point distance) override {
    desktop_.pointer = desktop_.pointer + distance;
    desktop_.visited |= rect_at(desktop_.pointer, {1, 1});
  }
  std::optional<Point> pointer_place() override { return desktop_.pointer; }
  void set_button(MouseButton /*button*/, bool down) override {
    desktop_.events += down ? "+button " : "-button ";
  }
  void scroll(Point /*notches*/) override { desktop_.events += "wheel "; }
  void prepare_for_key() override {
    if (desktop_.refuses_keys) throw Error("no keys now");
  }
  void press_key(Key key) override { note('+', key); }
  void repeat_key(Key key) override { note('=', key); }
  void release_key(Key key) override { note('-', key); }
  bool gives_keysym(Key key) override {
    return key.scan_code == desktop_.layout.scan_code && key.keysym == desktop_.layout.keysym;
  }
  bool can_type(std::uint32_t keysym) override { return keysym != kLackingKeysym; }
  void set_lock(LockState state) override {
    desktop_.events +=
        fmt::format("{}{} ", state.lock == LockKey::kCaps ? "caps" : "num", state.is_on ? 1 : 0);
  }
  std::optional<Point> corner_of(std::uint64_t /*window*/) override { return desktop_.window.origin(); }
  bool is_on_top(std::uint64_t /*window*/, Point at) override {
    return contains(desktop_.window, rect_at(at, {1, 1})) && !contains(desktop_.cover, rect_at(at, {1, 1}));
  }
  bool is_whole_desktop(Rect area) override { return contains(area, desktop_.monitors); }
  bool would_get_keys(const SharedPart& /*part*/) override { return desktop_.window_has_focus; }
  bool would_get_click(const SharedPart& /*part*/, std::optional<MouseButton> /*button*/) override {
    return !desktop_.is_grabbed;
  }

 private:
  void note(char action, Key key) {
    desktop_.events += fmt::format("{}{:x} ", action, key.scan_code != 0 ? key.scan_code : key.keysym);
  }

  FakeDesktop& desktop_;
};

class Router : public testing::Test {
 protected:
  void press(std::uint8_t scan_code, bool down = true) { router->route(KeyInput{{scan_code}, down}, window); }
  void click(Point at) {
    for (const bool down : {true, false}) router->route(ButtonInput{at, MouseButton::kLeft, down}, window);
  }

  const PictureMapping window{{.window = 1}, {200, 100}, {200, 100}};
  FakeDesktop desktop;
  std::optional<InputRouter> router{std::make_unique<FakeInjector>(desktop)};
};

TEST_F(Router, NoPointLandsOutsideWhatIsShared) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const Rect shared{random.between(-3000, 3000), random.between(-3000, 3000), random.between(1, 4000),
                      random.between(1, 4000)};
    const Size scaled =
        random.one_in(2) ? shared.size() : Size{random.between(1, 4000), random.between(1, 4000)};
    const Point at{random.between(0, 5000), random.between(0, 5000)};
    router->route(PointerInput{at}, {{shared.origin()}, shared.size(), scaled});
    ASSERT_TRUE(contains(shared, rect_at(desktop.pointer, {1, 1})));
    if (!contains(rect_of(scaled), rect_at(at, {1, 1}))) continue;
    const double exact_x = shared.x + (at.x + 0.5) * shared.width / scaled.width;
    ASSERT_NEAR(desktop.pointer.x + 0.5, exact_x, 0.51);
  }
}

TEST_F(Router, FollowsAWindowAndReachesNoOther) {
  click({10, 20});
  EXPECT_EQ(desktop.pointer, (Point{110, 70}));
  desktop.window.x = 500;
  click({10, 20});
  EXPECT_EQ(desktop.pointer, (Point{510, 70}));
  EXPECT_EQ(std::exchange(desktop.events, ""), "+button -button +button -button ");

  desktop.cover = {500, 50, 50, 50};
  desktop.window_has_focus = false;
  click({11, 21});
  router->route(WheelInput{{11, 21}, {0, 1}}, window);
  press(0x1e);
  EXPECT_EQ(desktop.pointer, (Point{510, 70}));
  EXPECT_EQ(desktop.events, "");
}

TEST_F(Router, TellsOfEachKindOfInputThatItRefuses) {
  const std::vector<Input> inputs{KeyInput{{.keysym = 'a'}, true}, PointerInput{{5, 5}},
                                  ButtonInput{{5, 5}, MouseButton::kLeft, true}, WheelInput{{5, 5}, {0, 1}}};
  EXPECT_FALSE(router->route(KeyInput{{.keysym = kLackingKeysym}, true}, window));
  EXPECT_FALSE(router->route(KeyInput{{0xdb}, true}, window)) << "Super is the desktop's";
  desktop.cover = desktop.window;
  desktop.window_has_focus = false;
  for (const Input& input : inputs) EXPECT_FALSE(router->route(input, window)) << input.index();
  EXPECT_TRUE(router->route(KeyInput{{.keysym = 'a'}, false}, window));
  desktop.cover = {};
  desktop.window_has_focus = true;
  for (const Input& input : inputs) EXPECT_TRUE(router->route(input, window)) << input.index();
}

TEST_F(Router, KeepsTheDesktopsShortcutsFromAViewerOfOneWindow) {
  for (const std::uint8_t super_alt_tab_f4_a : {0xdb, 0x38, 0x0f, 0x3e, 0x1e}) press(super_alt_tab_f4_a);
  EXPECT_EQ(std::exchange(desktop.events, ""), "+38 +1e ");
  press(0x1d);
  EXPECT_EQ(desktop.events, "-1e +1d ") << "the A would repeat as Ctrl+Alt+A";
}

TEST_F(Router, ConfinesAnAreaOnlyWhileItIsNotTheWholeDesktop) {
  const PictureMapping monitor{{}, {1000, 1000}, {500, 500}};
  desktop.window_has_focus = false;
  desktop.is_grabbed = true;
  const auto use = [&] {
    router->route(KeyInput{{0xdb}, true}, monitor);
    router->route(KeyInput{{0x1e}, true}, monitor);
    router->route(WheelInput{{}, {0, 1}}, monitor);
    router->check_focus(monitor);
    return std::exchange(desktop.events, "");
  };
  EXPECT_EQ(use(), "+db +1e wheel ");
  desktop.monitors.width = 2000;
  EXPECT_EQ(use(), "-1e -db ");
}

TEST_F(Router, PressesAKeyOnceAndReleasesItAsItWasPressed) {
  for (const KeyInput input : {KeyInput{{.keysym = 'A'}, true}, KeyInput{{.keysym = 'a'}, true},
                               KeyInput{{.keysym = 'a'}, false}, KeyInput{{.keysym = 'a'}, false}}) {
    router->route(input, window);
  }
  EXPECT_EQ(desktop.events, "+41 =41 -41 ");
}

TEST_F(Router, DoesNotReleaseAKeyThatTheInjectorRefused) {
  press(0x1d);
  desktop.refuses_keys = true;
  EXPECT_THROW(press(0x1e), Error);
  router.reset();
  EXPECT_EQ(desktop.events, "+1d -1d ");
}

TEST_F(Router, ReleasesWhenTheFocusOrTheRouterGoes) {
  press(0x1d);
  desktop.window_has_focus = false;
  router->check_focus(window);
  press(0x1d, false);
  desktop.window_has_focus = true;
  press(0x2a);
  router->route(ButtonInput{{}, MouseButton::kRight, true}, window);
  router.reset();
  EXPECT_EQ(desktop.events, "+1d -1d +2a +button -button -2a ");
}

TEST_F(Router, TakesTheOwnLayoutsKeyByItsPlaceOnlyWhereTheDesktopAgrees) {
  const auto tap = [&](Key key) {
    for (const bool down : {true, false}) router->route(KeyInput{key, down}, window);
    return std::exchange(desktop.events, "");
  };
  using enum KeyLayout;
  EXPECT_EQ(tap({0x1e, 'a', kOwn}), "caps0 +1e -1e ");
  EXPECT_EQ(tap({0x10, 'a', kOwn}), "caps0 +61 -61 ");
  EXPECT_EQ(tap({0x10, 'A', kDesktop}), "caps1 +10 -10 ");
  EXPECT_EQ(tap({0x4f, 0xffb1, kDesktop}), "num1 +4f -4f ");
  EXPECT_EQ(tap({0x10, 'A'}), "+10 -10 ");
  EXPECT_EQ(tap({0xb8, 0xfe03, kOwn}), "") << "AltGr would be Alt on a desktop that has none";
  press(0x1d);
  EXPECT_EQ(tap({0x2e, 0x6d3, kOwn}), "+1d +2e -2e ") << "Ctrl+C on a Russian keyboard";
  EXPECT_EQ(tap({0x1e, 'A', kOwn}), "+41 -41 ") << "a shortcut tells nothing of Caps Lock";
}

TEST_F(Router, ReleasesAKeyThatNothingElseKeepsFromRepeating) {
  press(0x1e);
  router->route(RepeatStopInput{{0x1e}}, window);
  press(0x1e);
  press(0x1e, false);
  EXPECT_EQ(desktop.events, "+1e -1e +1e -1e ");
}

TEST_F(Router, ARelativeMouseNeverClicksOutsideWhatIsShared) {
  Random random(1);
  desktop.cover = {100, 50, 20, 20};
  for (int round = 0; round < 1000; ++round) {
    router->route(MotionInput{{random.between(-150, 150), random.between(-80, 80)}}, window);
    ASSERT_TRUE(contains(desktop.window, rect_at(desktop.pointer, {1, 1})));
    ASSERT_FALSE(contains(desktop.cover, rect_at(desktop.pointer, {1, 1})));
  }
  EXPECT_TRUE(contains(Rect{99, 49, 202, 102}, desktop.visited.bounds()));
  desktop.pointer = {5, 5};
  router->route(ButtonInput{.down = true, .is_relative = true}, window);
  router->route(WheelInput{.notches = {0, 1}, .is_relative = true}, window);
  EXPECT_EQ(desktop.events, "");
}

}  // namespace
}  // namespace framewire::test
