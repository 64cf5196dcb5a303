#include <gmock/gmock.h>

#include "base/unicode.hpp"
#include "platform/linux/x11/x11_client.hpp"
#include "support/messages.hpp"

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

  Obstacle overlap(Overlap) override { return "the server repaints this one; X11OwnPixels has the others"; }
  Obstacle replace_window() override {
    client_.request(xcb_destroy_window, window_);
    xcb_create_window(client_.get(), XCB_COPY_FROM_PARENT, window_, client_.root(), 0, 0, 50, 50, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
    client_.set_text(window_, "WM_NAME", "STRING", "notes");
    client_.request(xcb_map_window, window_);
    return std::nullopt;
  }

  Image show_noise() {
    Image picture = noise_image(size_, ++seed_);
    show(picture.view(), rect_of(size_));
    return picture;
  }

  void list_as_managed(std::vector<xcb_window_t> others = {}) {
    others.push_back(window_);
    client_.set_ids(client_.root(), "_NET_CLIENT_LIST", XCB_ATOM_WINDOW, others);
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

TEST_F(X11Window, IsListedWhileItsManagerParksItBesideTheScreen) {
  list_as_managed({client_.open_window({5, 5, 1, 1}, "one pixel")});
  client_.place(frame_, {1000, 0, 260, 260});
  EXPECT_THAT(backend_->windows(), testing::ElementsAre(testing::Field(&WindowInfo::id, window_)));
}

TEST_F(X11Window, ItsTitleIsReadInEveryEncoding) {
  const auto listed = [&](const char* property, const char* type, std::string_view text) {
    client_.set_text(window_, property, type, text);
    return backend_->windows().at(0).title;
  };
  // As Xlib encodes them.
  EXPECT_EQ(listed("WM_NAME", "COMPOUND_TEXT", "\x1b-L\xbe\xe2\xe7\xf1\xe2 \x1b%G\xe2\x80\x94\x1b%@\t1"),
            "Отчёт —\t1");
  EXPECT_EQ(listed("WM_NAME", "COMPOUND_TEXT", "\xe9 \x1b$(BF|K\\8l"), "é 日本語");
  EXPECT_EQ(listed("WM_NAME", "UTF8_STRING", std::string_view("Łódź\0", 8)), "Łódź");
  EXPECT_EQ(listed("_NET_WM_NAME", "UTF8_STRING", "Ελλάδα\xff"), "Ελλάδα");
}

TEST_F(X11Window, BrokenCompoundTextGivesValidTitles) {
  constexpr std::string_view kBytes = "\x1b\x1b\x1b%/G@-L$()AB12\x02\x80\x9b\xa0\xd0\xff";
  Random random(3);
  for (int round = 0; round < 100; ++round) {
    std::string text;
    for (int left = random.between(1, 12); left > 0; --left) text += kBytes[random.bits() % kBytes.size()];
    client_.set_text(window_, "WM_NAME", "COMPOUND_TEXT", text);
    for (const WindowInfo& window : backend_->windows()) EXPECT_EQ(window.title, valid_utf8(window.title));
  }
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

TEST_F(X11Window, TheCursorShowsOnlyWhileItIsOverIt) {
  client_.set_cursor(client_.root(), 8, 0xffffff);
  client_.move_mouse({150, 170});
  Follower follower(*backend_, {.window = "notes"});
  for (const Point elsewhere : {Point{100, 170} /* on the cover */, Point{300, 10}}) {
    ASSERT_TRUE(follower.step_until([&] { return follower.cursor().shape != nullptr; }));
    client_.move_mouse(elsewhere);
    ASSERT_TRUE(follower.step_until([&] { return follower.cursor().shape == nullptr; }));
    client_.move_mouse({150, 170});
  }
}

TEST_F(X11Window, PausesHoweverItIsMinimised) {
  Follower follower(*backend_, options());
  const auto check = [&](const std::function<void(bool hidden)>& hide) {
    ASSERT_TRUE(follower.reaches(show_noise().view()));
    hide(true);
    EXPECT_EQ(follower.failure().value().code(), ErrorCode::kTargetHidden);
    EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused) << "when it is opened again";
    hide(false);
    EXPECT_TRUE(follower.reaches(show_noise().view()));
  };
  check([&](bool hidden) { client_.request(hidden ? xcb_unmap_window : xcb_map_window, window_); });
  check([&](bool hidden) { client_.request(hidden ? xcb_unmap_window : xcb_map_window, frame_); });
  check([&](bool hidden) {
    client_.set_ids(window_, "_NET_WM_STATE", XCB_ATOM_ATOM,
                    std::vector<xcb_atom_t>(hidden ? 1 : 0, client_.display().atom("_NET_WM_STATE_HIDDEN")));
  });
}

TEST_F(X11Window, EndsWhenClosedThoughAnotherTakesItsTitle) {
  Follower follower(*backend_, options());
  ASSERT_TRUE(follower.reaches(show_noise().view()));
  client_.request(xcb_destroy_window, window_);
  list_as_managed({client_.open_window({0, 0, 10, 10}, "notes")});
  for (int tries = 0; tries < 2; ++tries) {
    const SourceFailure failure = follower.failure().value();
    EXPECT_EQ(failure.kind(), Kind::kEnded);
    EXPECT_STREQ(failure.what(), "the window was closed");
  }
}

TEST_F(X11Window, IsNamedEvenIfItStartsMinimised) {
  client_.request(xcb_unmap_window, window_);
  const ScopedVariable display("DISPLAY", server_.display());
  const Capture capture({.backend = "x11", .window = "notes", .region = Rect{0, 0, 9, 9}});
  EXPECT_EQ(capture.status().code, ErrorCode::kTargetHidden);
  EXPECT_THAT(capture.target(), testing::StartsWith("a region of window " + std::to_string(window_)));
}

TEST(X11Restart, EndsTheShareOfAWindowThoughItsIdComesBack) {
  const CaptureOptions options{.window = "slides"};
  for (const bool watched : {true, false}) {
    Xvfb server({200, 100});
    std::optional<X11Client> client(server.display());
    const xcb_window_t window = client->open_window({0, 0, 64, 64}, "slides");
    const auto backend = x11_backend_for(server.display(), options);
    std::optional<Follower> follower(std::in_place, *backend, options);
    ASSERT_TRUE(follower->step(kTimeout));
    if (!watched) follower.reset();
    server.stop();
    if (watched) {
      EXPECT_EQ(follower->failure().value().kind(), Kind::kEnded);
    }

    server.start({200, 100});
    client.emplace(server.display());
    ASSERT_EQ(client->open_window({0, 0, 64, 64}, "slides"), window);
    EXPECT_EQ(code_of([&] { backend->open({options}); }), ErrorCode::kShareEnded);
  }
}

TEST(X11WithoutWindowManager, ListsTheWindowsOnShowAndNeedsComposite) {
  const Xvfb server({320, 240}, 24, {"-extension", "Composite"});
  const X11Client client(server.display());
  xcb_unmap_window(client.get(), client.open_window({0, 0, 10, 10}, "unmapped"));
  client.open_window({0, 0, 1, 1}, "one pixel");
  client.open_window({-100, -100, 50, 50}, "beside the screen");
  client.open_window({320, 0, 50, 50}, "beside the screen");
  client.open_window({-5, 0, 10, 10}, "shown");
  const auto backend = x11_backend_for(server.display());
  EXPECT_THAT(backend->windows(), testing::ElementsAre(testing::Field(&WindowInfo::title, "shown")));
  EXPECT_THAT([&] { backend->open({{.window = "shown"}}); },
              testing::ThrowsMessage<SourceFailure>(HasSubstr("Composite")));
}

}  // namespace
}  // namespace framewire::test
