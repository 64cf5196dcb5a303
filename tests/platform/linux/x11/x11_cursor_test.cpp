// The ways in which a pointer comes and goes.
#include "image/cursor.hpp"
#include "platform/linux/x11/x11_client.hpp"

namespace framewire::test {
namespace {

class X11Cursor : public testing::Test {
 protected:
  X11Cursor() {
    client_.set_cursor(client_.root(), 8, 0xffffff);
    client_.move_mouse({50, 60});
  }

  // An empty size is no cursor.
  static bool comes_to(Follower& follower, Size size) {
    return follower.step_until(
        [&] { return (follower.cursor().shape ? follower.cursor().shape->size : Size{}) == size; });
  }

  Xvfb server_{{320, 240}, 24, {"-screen", "1", "100x100x24"}};
  X11Client client_{server_.display()};
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display());
};

TEST_F(X11Cursor, IsInTheFirstPictureOfEverySource) {
  for (int openings = 0; openings < 2; ++openings) {
    Follower follower(*backend_, {});
    ASSERT_TRUE(follower.step(kTimeout));
    EXPECT_EQ(follower.cursor().position, (Point{48, 57}));
  }
}

TEST_F(X11Cursor, IsAStockArrowOnceItsMakerHasLeft) {
  Follower follower(*backend_, {});
  ASSERT_TRUE(follower.step(kTimeout));
  ASSERT_EQ(run({"xsetroot", "-cursor_name", "pirate"}, server_.variables()).exit_code, 0);
  const xcb_window_t window = client_.open_window({0, 0, 100, 100}, "");
  client_.set_cursor(window, 9, 0xffffff);
  ASSERT_TRUE(comes_to(follower, {9, 9}));
  client_.move_mouse({200, 200});
  ASSERT_TRUE(comes_to(follower, stock_arrow()->size));
  EXPECT_EQ(follower.cursor().position, (Point{200, 200}));
}

TEST_F(X11Cursor, GoesWhileItIsEmptyAndMayBeLargerThanTheScreen) {
  Follower follower(*backend_, {});
  ASSERT_TRUE(comes_to(follower, {8, 8}));
  client_.set_cursor(client_.root(), 8, std::nullopt);
  ASSERT_TRUE(comes_to(follower, {}));
  client_.move_mouse({10, 20});
  client_.set_cursor(client_.root(), 400, 0xffffff);
  ASSERT_TRUE(comes_to(follower, {400, 400}));
  EXPECT_EQ(follower.cursor().position, (Point{8, 17}));
}

TEST_F(X11Cursor, GoesToAnotherMonitorOrXScreenAndComesBack) {
  xrandr(server_, {"--setmonitor", "*left", "100/1x240/1+0+0", "screen"});
  Follower follower(*backend_, {});
  const X11Client second_screen(server_.display() + ".1");
  for (const auto& [screen, place] :
       {std::pair<const X11Client*, Point>{&client_, {200, 60}}, {&second_screen, {50, 60}}}) {
    ASSERT_TRUE(comes_to(follower, {8, 8}));
    screen->warp_pointer(place);
    ASSERT_TRUE(comes_to(follower, {}));
    client_.warp_pointer({50, 60});
  }
  EXPECT_TRUE(comes_to(follower, {8, 8}));
}

}  // namespace
}  // namespace framewire::test
