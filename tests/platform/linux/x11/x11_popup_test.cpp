#include <array>
#include <thread>

#include "platform/linux/x11/x11_client.hpp"

namespace framewire::test {
namespace {

constexpr Pixel kMenu = 0x00ff00;
constexpr Pixel kForeign = Rig::kForeignColour;

class X11Popups : public testing::Test {
 protected:
  static constexpr Rect kWindow{20, 30, 200, 150};

  X11Popups() {
    client_.show(window_, picture_.view(), rect_of(kWindow.size()));
    client_.move_mouse({399, 299});
    follower_.forbid(kForeign);
    EXPECT_TRUE(shows({}));
  }

  // The window's picture with patches, whose places are on the screen.
  testing::AssertionResult shows(const std::vector<std::pair<Rect, Pixel>>& patches) {
    Image expected = copy_of(picture_.view());
    for (const auto& [place, colour] : patches) {
      fill_pixels(expected.view().crop(translated(intersection(place, kWindow), -kWindow.origin())), colour);
    }
    return follower_.reaches(expected.view());
  }

  // A popup that comes later is shown, so the earlier ones have been judged.
  testing::AssertionResult shows_no_popup() {
    const xcb_window_t marker = client_.open_popup({20, 30, 5, 5}, kMenu, window_);
    const testing::AssertionResult result = shows({{{20, 30, 5, 5}, kMenu}});
    client_.request(xcb_destroy_window, marker);
    return result ? shows({}) : result;
  }

  void focus(xcb_window_t window) {
    xcb_set_input_focus(client_.get(), XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
    client_.sync();
  }

  Image picture_ = noise_image(kWindow.size(), 1);
  Xvfb server_{{400, 300}};
  X11Client client_{server_.display()};
  X11Client other_{server_.display()};
  xcb_window_t window_ = client_.open_window(kWindow, "editor");
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display(), {.window = "editor"});
  Follower follower_{*backend_, {.window = "editor", .cursor = CursorMode::kHidden}};
};

TEST_F(X11Popups, AMenuComesChangesMovesAndGoes) {
  const xcb_window_t menu = client_.open_popup({50, 50, 60, 70}, kMenu, XCB_NONE, 2);
  ASSERT_TRUE(shows({{{50, 50, 60, 70}, kMenu}}));
  client_.fill(menu, std::array{xcb_rectangle_t{0, 10, 56, 10}}, 0x0000ff);
  ASSERT_TRUE(shows({{{50, 50, 60, 70}, kMenu}, {{52, 62, 56, 10}, 0x0000ff}}));
  picture_ = noise_image(kWindow.size(), 2);
  client_.show(window_, picture_.view(), rect_of(kWindow.size()));
  ASSERT_TRUE(shows({{{50, 50, 60, 70}, kMenu}, {{52, 62, 56, 10}, 0x0000ff}}));

  client_.place(menu, {200, 160, 36, 46});
  ASSERT_TRUE(shows({{{200, 160, 40, 50}, kMenu}})) << "partly outside the window";
  client_.request(xcb_unmap_window, menu);
  ASSERT_TRUE(shows({}));
  client_.request(xcb_map_window, menu);
  ASSERT_TRUE(shows({{{200, 160, 40, 50}, kMenu}}));
  EXPECT_TRUE(follower_.settles());
  client_.request(xcb_destroy_window, menu);
  EXPECT_TRUE(shows({}));
}

TEST_F(X11Popups, ASubmenuLiesOverItsMenuAndKeepsItsShape) {
  const xcb_window_t menu = client_.open_popup({50, 50, 60, 70}, kMenu, window_);
  const xcb_window_t submenu = client_.open_popup({100, 60, 60, 70}, 0x0000ff, menu);
  ASSERT_TRUE(shows({{{50, 50, 60, 70}, kMenu}, {{100, 60, 60, 70}, 0x0000ff}}));
  client_.set_shape(submenu, {0, 0, 30, 20});
  EXPECT_TRUE(shows({{{50, 50, 60, 70}, kMenu}, {{100, 60, 30, 20}, 0x0000ff}}));
}

TEST_F(X11Popups, OneThatIsOpenAlreadyIsInTheFirstPictureOfARegion) {
  client_.open_popup({50, 50, 60, 70}, kMenu);
  Image expected = copy_of(picture_.view().crop({40, 10, 100, 50}));
  fill_pixels(expected.view().crop({0, 10, 50, 40}), kMenu);
  Follower follower(*backend_, {.window = "editor", .region = Rect{40, 10, 100, 50}});
  ASSERT_TRUE(follower.step(kTimeout));
  EXPECT_TRUE(same_pixels(follower.picture(), expected.view()));
}

TEST_F(X11Popups, OtherProgramsPopupsAndNotificationsAreLeftOut) {
  other_.open_popup({50, 50, 60, 70}, kForeign, window_);
  const xcb_window_t notification = client_.open_popup({300, 0, 50, 20}, kForeign);
  client_.set_ids(notification, "_NET_WM_WINDOW_TYPE", XCB_ATOM_ATOM,
                  {client_.display().atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")});
  client_.place(notification, {150, 40, 50, 20});
  EXPECT_TRUE(shows_no_popup());
}

TEST_F(X11Popups, ThoseOfItsProgramsOtherWindowsAreLeftOut) {
  const xcb_window_t mail = client_.open_window({180, 100, 150, 150}, "mail");
  const auto check = [&](xcb_window_t owner, bool shown) {
    const Rect place{150, 110, 60, 40};
    const xcb_window_t popup = client_.open_popup(place, shown ? kMenu : kForeign, owner);
    EXPECT_TRUE(shown ? shows({{place, kMenu}}) : shows_no_popup());
    client_.request(xcb_destroy_window, popup);
    EXPECT_TRUE(shows({}));
  };
  check(XCB_NONE, false);
  client_.move_mouse({100, 100});
  check(mail, false);
  check(XCB_NONE, true);
  focus(mail);
  check(XCB_NONE, false);
  focus(window_);
  client_.move_mouse({190, 120});
  check(XCB_NONE, false);
  check(window_, true);
}

TEST_F(X11Popups, OneThatHasNotPaintedDoesNotShowAnotherProgramThroughIt) {
  other_.open_popup({40, 40, 100, 100}, kForeign);
  const xcb_window_t menu = client_.open_popup({300, 0, 60, 70}, kMenu, window_);
  client_.request(xcb_unmap_window, menu);
  client_.set_attribute(menu, XCB_CW_BACK_PIXMAP, XCB_BACK_PIXMAP_NONE);
  client_.place(menu, {50, 50, 60, 70});
  client_.request(xcb_map_window, menu);
  ASSERT_TRUE(shows_no_popup());
  client_.fill(menu, std::array{xcb_rectangle_t{0, 0, 60, 70}}, kMenu);
  EXPECT_TRUE(shows({{{50, 50, 60, 70}, kMenu}}));
}

TEST_F(X11Popups, ThoseThatGoAtOnceDoNotDisturbTheSource) {
  const std::jthread program([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const xcb_window_t tooltip = client_.open_popup({50, 50, 60, 70}, kMenu, window_);
      client_.fill(window_, std::array{xcb_rectangle_t{0, 0, 5, 5}}, tooltip);
      client_.request(xcb_destroy_window, tooltip);
    }
  });
  for (int looks = 0; looks < 100; ++looks) ASSERT_NO_THROW(follower_.source().next(Clock::now() + kTimeout));
}

}  // namespace
}  // namespace framewire::test
