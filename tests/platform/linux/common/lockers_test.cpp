// Real lockers on Xvfb and sway, and stand-ins for those that announce a lock on a real D-Bus.
#include "framewire/control.hpp"
#include "lock/lock_watch.hpp"
#include "platform/linux/common/lock_service.hpp"
#include "platform/linux/pulse/sound_server.hpp"
#include "platform/linux/terminal.hpp"
#include "platform/linux/wayland/sway.hpp"
#include "platform/linux/x11/x11_client.hpp"
#include "platform/platform.hpp"
#include "sound/signals.hpp"
#include "support/posix/scoped_variables.hpp"

namespace framewire::test {
namespace {

bool comes_to_pause_for_lock(const Feed& feed) {
  return wait_until([&] { return feed.status().code == ErrorCode::kScreenLocked; });
}

bool comes_to_run(const Feed& feed) {
  return wait_until([&] { return feed.status().state == Status::State::kRunning; });
}

// The parameter is a program, or the name of a service on D-Bus.
class Locker : public testing::TestWithParam<std::string> {
 protected:
  Locker() {
    const bool is_wayland = GetParam() == "swaylock";
    desktop_.emplace(is_wayland ? sway_.emplace(Size{320, 240}).variables() : xvfb_.emplace().variables());
    if (GetParam().starts_with("org.")) bus_.emplace(service.emplace(GetParam()).variables());
  }

  void lock() {
    if (service) return service->set_locked(true);
    std::vector<std::string> command{GetParam()};
    if (GetParam() == "i3lock") command.emplace_back("--nofork");
    locker_.emplace(command);
  }
  void unlock() { service ? service->set_locked(false) : locker_.reset(); }

  std::optional<LockService> service;

 private:
  std::optional<Xvfb> xvfb_;
  std::optional<Sway> sway_;
  std::optional<ScopedVariables> desktop_;
  std::optional<ScopedVariables> bus_;
  std::optional<Process> locker_;
};

TEST_P(Locker, PausesACaptureThatRunsAndOneThatStartsUntilTheUnlock) {
  const Capture running;
  FrameReader reader(running);
  ASSERT_TRUE(reader.next(30s));
  const Capture unwatched;
  lock();
  ASSERT_TRUE(comes_to_pause_for_lock(running));
  ASSERT_TRUE(comes_to_pause_for_lock(unwatched));

  const Capture late;
  FrameReader late_reader(late);
  EXPECT_EQ(late.status().code, ErrorCode::kScreenLocked);
  EXPECT_EQ(late.stats().frames, 0U);
  const Capture showing({.show_lock_screen = true});
  EXPECT_TRUE(FrameReader(showing).next(30s));

  unlock();
  EXPECT_TRUE(comes_to_run(running));
  EXPECT_TRUE(late_reader.next(30s));
  EXPECT_TRUE(FrameReader(unwatched).next(30s));
}

INSTANTIATE_TEST_SUITE_P(Each, Locker,
                         testing::Values("i3lock", "xsecurelock", "swaylock", LockService::kLogind,
                                         "org.freedesktop.ScreenSaver", "org.gnome.ScreenSaver",
                                         "org.cinnamon.ScreenSaver", "org.mate.ScreenSaver",
                                         "org.xfce.ScreenSaver"),
                         [](const auto& each) {
                           return std::regex_replace(each.param, std::regex("\\."), "_");
                         });

// This locker leaves the desktop alone, so that the test can go on using it.
using AnnouncedLock = Locker;

TEST_P(AnnouncedLock, StopsSoundInputAndTheClipboardOfAWindow) {
  SoundServer sound_server("pulseaudio");
  const ScopedVariables bus(service->variables());  // The sound server has named another.
  const auto tone = sound_server.play(chord({}, 1s), "speakers");
  Terminal terminal(Terminal::Kind::kXterm, {});
  const Capture capture({.window = "terminal", .sound = "default", .control = true, .clipboard = true});
  Controller controller(capture);
  SoundReader sound(capture);
  const auto type = [&](char letter) {
    for (const bool down : {true, false})
      controller.set_key({.keysym = static_cast<std::uint32_t>(letter)}, down);
  };
  const auto copy = [](const char* text) {
    return std::make_unique<Process>(std::vector<std::string>{"xclip", "-quiet", "-selection", "clipboard"},
                                     Variables{}, text);
  };
  const auto pasted = [] { return run({"xclip", "-o", "-selection", "clipboard"}).out; };
  controller.move_pointer({5, 5});
  terminal.await_keys(type);
  ASSERT_TRUE(comes_to_hear(sound, is_chord));

  lock();
  ASSERT_TRUE(comes_to_pause_for_lock(capture));
  const auto secret = copy("copied while locked");
  ASSERT_TRUE(wait_until([&] { return pasted() == "copied while locked"; }));
  type('l');
  controller.set_clipboard("sent while locked");
  EXPECT_TRUE(comes_to_hear(sound, [](SampleSpan heard) { return std::ranges::none_of(heard, is_loud); }));
  EXPECT_TRUE(wait_until([] { return SoundServer::control({"list", "short", "source-outputs"}).empty(); }));

  unlock();
  ASSERT_TRUE(comes_to_run(capture));
  EXPECT_TRUE(comes_to_hear(sound, is_chord));
  type('u');
  EXPECT_TRUE(terminal.receives("u"));
  EXPECT_EQ(pasted(), "copied while locked");
  EXPECT_EQ(controller.take_clipboard(), std::nullopt);
}

TEST_P(AnnouncedLock, EndsWithAScreenSaverThatCrashes) {
  const Capture capture;
  const FrameReader reader(capture);
  lock();
  ASSERT_TRUE(comes_to_pause_for_lock(capture));
  service->crash();
  EXPECT_TRUE(comes_to_run(capture));
}

INSTANTIATE_TEST_SUITE_P(On, AnnouncedLock, testing::Values("org.freedesktop.ScreenSaver"),
                         [](const auto&) { return "kde"; });

TEST(LockerWindow, NeedsBothTheKeyboardAndEveryMonitorAndIsNoGame) {
  const Xvfb server({640, 480});
  const ScopedVariables variables(server.variables());
  const X11Client program(server.display());
  const auto detector = native_platform().lock_detectors.at("the X server")({});

  const xcb_window_t overlay = program.open_popup({0, 0, 640, 480}, 0);
  EXPECT_FALSE(detector->is_locked()) << "an overlay";
  program.request(xcb_destroy_window, overlay);
  const xcb_window_t window = program.open_popup({0, 0, 320, 480}, 0);
  xcb_grab_keyboard(program.get(), false, program.root(), XCB_CURRENT_TIME, XCB_GRAB_MODE_ASYNC,
                    XCB_GRAB_MODE_ASYNC);
  program.sync();
  EXPECT_FALSE(detector->is_locked()) << "a menu";

  const xcb_window_t second = program.open_popup({320, 0, 320, 480}, 0);
  EXPECT_TRUE(detector->is_locked()) << "a window on each monitor";
  program.place(window, {0, 0, 100, 100});
  EXPECT_TRUE(detector->is_locked()) << "a locker that no longer covers everything, as after docking";
  for (const xcb_window_t each : {window, second}) program.request(xcb_unmap_window, each);
  EXPECT_FALSE(detector->is_locked()) << "a game that grabs the keyboard right after the unlock";

  program.place(second, {0, 0, 640, 480});
  program.request(xcb_map_window, second);
  program.set_ids(second, "WM_PROTOCOLS", XCB_ATOM_ATOM, {program.display().atom("WM_DELETE_WINDOW")});
  EXPECT_FALSE(detector->is_locked()) << "a game with no window manager";
  program.set_ids(program.root(), "_NET_SUPPORTING_WM_CHECK", XCB_ATOM_WINDOW, {window});
  EXPECT_TRUE(detector->is_locked()) << "a locker that is made with a toolkit";
}

TEST(LockerProcess, CountsOnlyOnItsOwnCompositor) {
  const Sway ours({320, 240});
  const Sway other({320, 240});
  const auto detector_of = [](const Sway& sway) {
    const ScopedVariables variables(sway.variables());
    return native_platform().lock_detectors.at("the process list")({});
  };
  const Process locker({"swaylock"}, other.variables());
  ASSERT_TRUE(wait_until([&] { return detector_of(other)->is_locked(); })) << locker.err();
  EXPECT_FALSE(detector_of(ours)->is_locked());
}

}  // namespace
}  // namespace framewire::test
