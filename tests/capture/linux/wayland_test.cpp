#include <gmock/gmock.h>
#include <wayland-client-protocol.h>

#include "capture/conformance.hpp"
#include "capture/linux/fake_compositor.hpp"
#include "capture/linux/scoped_variables.hpp"
#include "capture/portal/tokens.hpp"
#include "capture/wayland/backend.hpp"
#include "support/posix/xvfb.hpp"

namespace framewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Kind = SourceFailure::Kind;

class FakeRig : public Rig {
 public:
  explicit FakeRig(const FakeCompositor::Options& options) : size_(options.size), compositor_(options) {}

  Backend& backend() override { return *backend_; }
  FakeCompositor& compositor() { return compositor_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override { compositor_.show(picture, changed); }

 private:
  Size size_;
  FakeCompositor compositor_;
  ScopedVariable display_{"WAYLAND_DISPLAY", compositor_.socket_path()};
  std::unique_ptr<Backend> backend_ = make_wayland_backend({});
};

TEST(Screencopy, PaddedRowsConform) {
  FakeRig rig({.padding_px = 13});
  check_conformance(rig);
}

TEST(Screencopy, InvertedRowsInAnotherFormatConform) {
  FakeRig rig({.shm_format = WL_SHM_FORMAT_XBGR8888, .padding_px = 1, .y_inverted = true});
  check_conformance(rig);
}

TEST(Screencopy, AnOutputGoesAndComesBack) {
  FakeRig rig({});
  Follower follower(rig.backend(), {.monitor = "FAKE-1"});
  ASSERT_TRUE(follower.step(kPatience));
  rig.compositor().set_plugged_in(false);
  EXPECT_EQ(follower.failure().value().kind(), Kind::kNoTarget);
  const Image picture = noise_image(rig.size(), 1);
  rig.show(picture.view(), rect_of(rig.size()));
  rig.compositor().set_plugged_in(true);
  EXPECT_TRUE(follower.reaches(picture.view()));
}

TEST(Screencopy, FailuresHaveTheirKindAndReason) {
  const auto check = [](const FakeCompositor::Options& options, Kind kind, const std::string& reason) {
    FakeRig rig(options);
    EXPECT_THAT(
        [&] { Follower(rig.backend(), {}).step(kPatience); },
        testing::Throws<SourceFailure>(AllOf(testing::Property(&SourceFailure::kind, kind),
                                             testing::Property(&SourceFailure::what, HasSubstr(reason)))));
  };
  check({.screencopy = false}, Kind::kUnavailable, "use the backend portal");
  check({.shm_format = WL_SHM_FORMAT_YUYV}, Kind::kUnavailable, "unknown pixel format");
  check({.padding_px = -1}, Kind::kUnavailable, "impossible buffer");
  check({.copies_fail = true}, Kind::kPaused, "the monitor is off");
}

// An X display that works, and a Wayland desktop on which nothing does.
class BackendChoice : public testing::Test {
 protected:
  TempFolder folder_;
  Xvfb server_;
  ScopedVariables variables_{{{"DISPLAY", server_.display()},
                              {"WAYLAND_DISPLAY", folder_ / "wayland"},
                              {"XDG_RUNTIME_DIR", folder_.path()},
                              {"XDG_SESSION_TYPE", std::nullopt},
                              {"DBUS_SESSION_BUS_ADDRESS", "unix:path=" + (folder_ / "bus").string()}}};
};

TEST_F(BackendChoice, OnWaylandX11IsUsedOnlyWhenNamed) {
  EXPECT_THAT([] { Capture(); },
              ThrowsMessage<Error>(AllOf(HasSubstr("no Wayland compositor answers"), HasSubstr("portal: "))));
  EXPECT_EQ(Capture({.backend = "x11"}).status().backend, "x11");
  for (const BackendInfo& backend : list_targets().backends) {
    EXPECT_EQ(backend.problem.empty(), backend.name == "demo") << backend.name;
  }
}

TEST_F(BackendChoice, ElsewhereX11IsTheOnlyOne) {
  const ScopedVariable no_wayland("WAYLAND_DISPLAY", std::nullopt);
  const Backends backends = choose_backends({});
  ASSERT_EQ(backends.size(), 1U);
  EXPECT_EQ(backends[0]->traits().name, "x11");
}

class RestoreTokens : public testing::Test {
 protected:
  TempFolder folder_;
  ScopedVariable config_{"XDG_CONFIG_HOME", folder_.path()};
  std::filesystem::path file_ = folder_ / "framewire/portal-tokens";
};

TEST_F(RestoreTokens, KeepTheirStoredFormat) {
  EXPECT_EQ(portal::load_token({}), "");
  portal::store_token({}, "old");
  portal::store_token({}, "aaa");
  portal::store_token({.monitor = "2"}, "bbb");
  portal::store_token({.window = "My slides"}, "ccc");
  portal::store_token({.window = "gone"}, "ddd");
  portal::store_token({.window = "gone"}, "");
  EXPECT_EQ(read_file(file_),
            "framewire portal tokens 1\naaa monitor\nbbb monitor 2\nccc window My slides\n");
  EXPECT_EQ(portal::load_token({.window = "My slides"}), "ccc");
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(file_).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(RestoreTokens, TextCannotForgeALine) {
  portal::store_token({.window = "a\nforged monitor"}, "aaa");
  EXPECT_THROW(portal::store_token({.window = "b"}, "x\nforged"), Error);
  EXPECT_EQ(portal::load_token({}), "");
  EXPECT_EQ(portal::load_token({.window = "a\nforged monitor"}), "aaa");
}

TEST_F(RestoreTokens, ANewerFileIsLeftAlone) {
  portal::store_token({}, "aaa");
  write_file(file_, "framewire portal tokens 2\n");
  EXPECT_THAT([] { portal::store_token({}, "bbb"); }, ThrowsMessage<Error>(HasSubstr("newer framewire")));
  EXPECT_EQ(read_file(file_), "framewire portal tokens 2\n");
}

}  // namespace
}  // namespace framewire::test
