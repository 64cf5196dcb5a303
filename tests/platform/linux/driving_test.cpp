// A person at a real viewer drives a desktop with another layout, through the real program.
#include <csignal>

#include "app/program.hpp"
#include "platform/linux/terminal.hpp"
#include "server/web/posix/kiosk.hpp"

namespace framewire::test {
namespace {

class Driving : public testing::TestWithParam<std::string> {
 protected:
  Driving() {
    source.run({"setxkbmap", "de"});
    server = user.start(
        {"serve", "--insecure", "--listen", "127.0.0.1:0", "--web-port", "0", "--control", "--clipboard"},
        &source);
    const std::string address = word_after(*server, "framewire view ");
    Words command{FRAMEWIRE_PROGRAM, "view", address, "--insecure", "--fullscreen"};
    if (GetParam() == "tigervnc") {
      command = {"xtigervncviewer", "-FullScreen", "-RemoteResize=0",
                 "-MenuKey=", "127.0.0.1::" + address.substr(address.find(':') + 1)};
    }
    Variables variables = user.variables(&glass);
    variables["HOME"] = user.path("");
    if (is_browser()) {
      browser.emplace(GetParam(), word_after(*server, "Browser:") + "#bare", variables);
    } else {
      viewer.emplace(command, variables);
    }
    word_after(*server, "with control");
    glass.run({"xdotool", "mousemove", "300", "300"});
    terminal.await_keys([&](char letter) { glass.run({"xdotool", "key", std::string(1, letter)}); });
  }

  static bool is_browser() { return GetParam() == "chromium" || GetParam() == "firefox"; }
  void signal_viewer(int number) { killpg(browser ? browser->process().pid() : viewer->pid(), number); }

  // What the desktop's own user gets by typing an a.
  testing::AssertionResult own_a_becomes(const std::string& expected) {
    return testing::AssertionResult(wait_until([&] {
      source.run({"xdotool", "key", "38"});
      return static_cast<bool>(terminal.receives(expected));
    }));
  }

  User user;
  Screen source{{640, 480}};
  Screen glass{{640, 480}};
  Process window_manager{{"openbox"}, user.variables(&glass)};
  Terminal terminal{Terminal::Kind::kXterm, source.server().variables()};
  std::unique_ptr<Process> server;
  std::optional<Process> viewer;
  std::optional<Kiosk> browser;
};

TEST_P(Driving, KeysGoByTheirPlaceAndADragArrives) {
  glass.run({"xdotool", "key", "y", "semicolon", "shift+a", "equal", "e", "keydown", "108", "key", "q",
             "keyup", "108"});
  EXPECT_TRUE(terminal.receives("zöAé@"));
  glass.run({"xdotool", "mousemove", "100", "150", "sleep", "0.2", "mousedown", "1"});
  EXPECT_TRUE(terminal.receives("\x1b[<0;101;151M"));
  glass.run({"xdotool", "mousemove", "200", "250"});
  EXPECT_TRUE(terminal.is_dragged("\x1b[<32;201;251M"));
  glass.run({"xdotool", "mouseup", "1", "click", "5"});
  EXPECT_TRUE(terminal.receives("\x1b[<0;201;251m\x1b[<65;201;251M"));
}

TEST_P(Driving, ControlIsReleasedWhenTheViewerHangsLosesTheFocusOrIsKilled) {
  const auto hold_control = [&] {
    glass.run({"xdotool", "keyup", "ctrl", "keydown", "ctrl"});
    return own_a_becomes("\1");
  };
  ASSERT_TRUE(hold_control());
  signal_viewer(SIGSTOP);
  EXPECT_TRUE(own_a_becomes("a"));
  signal_viewer(SIGCONT);
  ASSERT_TRUE(hold_control());
  if (GetParam() != "tigervnc") {
    const Process other({"xterm"}, glass.server().variables());
    EXPECT_TRUE(own_a_becomes("a"));
  }
  ASSERT_TRUE(wait_until([&] {
    return glass.run({"xdotool", "getwindowfocus", "getwindowname"}).find("framewire") != std::string::npos;
  }));
  ASSERT_TRUE(hold_control());
  signal_viewer(SIGKILL);
  EXPECT_TRUE(own_a_becomes("a"));
}

TEST_P(Driving, TheClipboardGoesBothWays) {
  const auto comes_to = [](Screen& screen, const std::string& text) {
    return wait_until([&] {
      return run({"xclip", "-o", "-selection", "clipboard"}, screen.server().variables()).out == text;
    });
  };
  const Words copy{"xclip", "-quiet", "-selection", "clipboard"};
  const Process there(copy, source.server().variables(), "from there 窓\nя");
  // Firefox lets a page write it only after a key or a click.
  EXPECT_TRUE(wait_until([&] {
    glass.run({"xdotool", "key", "a"});
    return run({"xclip", "-o", "-selection", "clipboard"}, glass.server().variables())
        .out.starts_with("from there");
  }));
  EXPECT_TRUE(comes_to(glass, "from there 窓\nя"));
  const Process here(copy, glass.server().variables(), "from here 😀");
  ASSERT_TRUE(comes_to(glass, "from here 😀"));
  glass.run({"xdotool", "key", "ctrl+v"});
  EXPECT_TRUE(comes_to(source, "from here 😀"));
}

INSTANTIATE_TEST_SUITE_P(With, Driving, testing::Values("view", "tigervnc", "chromium", "firefox"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace framewire::test
