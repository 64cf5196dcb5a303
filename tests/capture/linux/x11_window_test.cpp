#include <gmock/gmock.h>

#include "capture/linux/x11_client.hpp"

namespace framewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Kind = SourceFailure::Kind;

// A window with a border, in a frame as a window manager makes one: half covered and partly off the screen.
class X11Window : public testing::Test, public Rig {
 protected:
  X11Window() {
    list_as_managed();
    client_.open_window({0, 0, 120, 300}, "cover");
  }

  Backend& backend() override { return *backend_; }
  CaptureOptions options() const override { return {.window = "notes", .cursor = CursorMode::kHidden}; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override { client_.show(window_, picture, changed); }
  bool resize() override {
    size_ = {size_.height + 31, size_.width - 20};
    client_.place(window_, rect_at({5, 20}, size_));
    return true;
  }

  Obstacle replace_window() override {
    request(xcb_destroy_window, window_);
    xcb_create_window(client_.get(), XCB_COPY_FROM_PARENT, window_, client_.root(), 0, 0, 50, 50, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
    xcb_change_property(client_.get(), XCB_PROP_MODE_REPLACE, window_, XCB_ATOM_WM_NAME, XCB_ATOM_STRING, 8,
                        5, "notes");
    request(xcb_map_window, window_);
    return std::nullopt;
  }

  Image show_noise() {
    Image picture = noise_image(size_, ++seed_);
    show(picture.view(), rect_of(size_));
    return picture;
  }

  void set_property(xcb_window_t window, const char* name, xcb_atom_t type,
                    std::vector<std::uint32_t> items) {
    xcb_change_property(client_.get(), XCB_PROP_MODE_REPLACE, window, client_.display().atom(name), type, 32,
                        items.size(), items.data());
    client_.sync();
  }

  void list_as_managed(std::vector<xcb_window_t> others = {}) {
    others.push_back(window_);
    set_property(client_.root(), "_NET_CLIENT_LIST", XCB_ATOM_WINDOW, others);
  }

  void request(xcb_void_cookie_t (*send)(xcb_connection_t*, xcb_window_t), xcb_window_t window) {
    send(client_.get(), window);
    client_.sync();
  }

  Size size_{201, 151};
  std::uint32_t seed_ = 0;
  Xvfb server_{{320, 240}};
  X11Client client_{server_.display()};
  xcb_window_t frame_ = client_.open_window({40, 130, 260, 260}, "");
  xcb_window_t window_ = client_.open_window(rect_at({5, 20}, size_), "My Notes \xe9", frame_, 3);
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display(), options());
};

TEST_F(X11Window, Conforms) { check_conformance(*this); }

TEST_F(X11Window, IsListedWithItsTitleInUtf8) {
  const std::vector<WindowInfo> windows = backend_->windows();
  ASSERT_EQ(windows.size(), 1U);
  EXPECT_EQ(windows[0].id, window_);
  EXPECT_EQ(windows[0].title, "My Notes \xc3\xa9");
  EXPECT_EQ(windows[0].area, rect_at({48, 153}, size_));
}

TEST_F(X11Window, AnAmbiguousTitleListsTheCandidates) {
  list_as_managed({client_.open_window({0, 0, 10, 10}, "Old notes")});
  EXPECT_THAT([&] { backend_->open({options()}); },
              testing::ThrowsMessage<SourceFailure>(AllOf(HasSubstr("Old notes"), HasSubstr("My Notes"))));
}

TEST_F(X11Window, TheCursorMovesInItWhenItMoves) {
  const Image picture = show_noise();
  client_.set_cursor(client_.root(), 8, 0xffffff);
  client_.move_mouse({150, 170});
  Follower follower(*backend_, {.window = "notes"});
  EXPECT_TRUE(follower.step_until([&] { return follower.cursor().position == Point{100, 14}; }));
  client_.place(frame_, {-10, 30, 260, 260});
  EXPECT_TRUE(follower.step_until([&] { return follower.cursor().position == Point{150, 114}; }));
  EXPECT_TRUE(same_pixels(follower.picture(), picture.view()));
}

TEST_F(X11Window, PausesHoweverItIsMinimised) {
  Follower follower(*backend_, options());
  const auto check = [&](const std::function<void(bool hidden)>& hide) {
    ASSERT_TRUE(follower.reaches(show_noise().view()));
    hide(true);
    EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
    EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused) << "when it is opened again";
    hide(false);
    EXPECT_TRUE(follower.reaches(show_noise().view()));
  };
  check([&](bool hidden) { request(hidden ? xcb_unmap_window : xcb_map_window, window_); });
  check([&](bool hidden) { request(hidden ? xcb_unmap_window : xcb_map_window, frame_); });
  check([&](bool hidden) {
    set_property(window_, "_NET_WM_STATE", XCB_ATOM_ATOM,
                 std::vector<xcb_atom_t>(hidden ? 1 : 0, client_.display().atom("_NET_WM_STATE_HIDDEN")));
  });
}

TEST_F(X11Window, EndsWhenClosedThoughAnotherTakesItsTitle) {
  Follower follower(*backend_, options());
  ASSERT_TRUE(follower.reaches(show_noise().view()));
  request(xcb_destroy_window, window_);
  list_as_managed({client_.open_window({0, 0, 10, 10}, "notes")});
  for (int tries = 0; tries < 2; ++tries) {
    const SourceFailure failure = follower.failure().value();
    EXPECT_EQ(failure.kind(), Kind::kEnded);
    EXPECT_STREQ(failure.what(), "the window was closed");
  }
}

TEST(X11WithoutWindowManager, ListsTheWindowsOnShowAndNeedsComposite) {
  const Xvfb server({320, 240}, 24, {"-extension", "Composite"});
  const X11Client client(server.display());
  xcb_unmap_window(client.get(), client.open_window({0, 0, 10, 10}, "unmapped"));
  client.open_window({0, 0, 10, 10}, "shown");
  const auto backend = x11_backend_for(server.display());
  EXPECT_THAT(backend->windows(), testing::ElementsAre(testing::Field(&WindowInfo::title, "shown")));
  EXPECT_THAT([&] { backend->open({{.window = "shown"}}); },
              testing::ThrowsMessage<SourceFailure>(HasSubstr("Composite")));
}

}  // namespace
}  // namespace framewire::test
