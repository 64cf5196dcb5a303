// What a program on the desktop gets when a person pastes at a real viewer, through the real program.
#include <fmt/format.h>

#include "app/program.hpp"
#include "platform/linux/copiers.hpp"
#include "platform/linux/terminal.hpp"
#include "server/web/posix/kiosk.hpp"

namespace framewire::test {
namespace {

class Pasting : public testing::TestWithParam<std::string> {
 protected:
  Pasting() {
    source.run({"xdotool", "search", "--name", "terminal", "windowsize", "640", "300"});
    Process* last = &serve({"--clipboard"}, &source);
    if (GetParam() == "relayed_view")
      last = &serve({"--clipboard", "--from", word_after(*last, "framewire view "), "--from-insecure"});
    here.copy("from before");
    const std::string address = word_after(*last, "framewire view ");
    Variables variables = user.variables(&glass);
    variables["HOME"] = user.path("");
    if (GetParam() == "chromium" || GetParam() == "firefox") {
      browser.emplace(GetParam(), word_after(*last, "Browser:") + "#bare", variables);
    } else if (GetParam() == "tigervnc") {
      // If TigerVNC grabs the keyboard, it now and then sends no more keys once the focus has come back.
      viewer.emplace(Words{"xtigervncviewer", "-FullScreen", "-FullscreenSystemKeys=0", "-RemoteResize=0",
                           "-MenuKey=", "127.0.0.1::" + address.substr(address.find(':') + 1)},
                     variables);
    } else {
      viewer.emplace(Words{FRAMEWIRE_PROGRAM, "view", address, "--insecure"}, variables);
    }
    word_after(*last, "with control");
    await_keys();
  }

  void TearDown() override {
    if (!HasFailure()) return;
    for (const auto& server : servers) ADD_FAILURE() << "A server said:\n" << server->err();
    if (viewer) ADD_FAILURE() << "The viewer said:\n" << viewer->err();
  }

  Process& serve(Words arguments, Screen* screen = nullptr) {
    arguments.insert(arguments.begin(),
                     {"serve", "--insecure", "--listen", "127.0.0.1:0", "--web-port", "0", "--control"});
    return *servers.emplace_back(user.start(arguments, screen));
  }

  void press(Words keys) const {
    keys.insert(keys.begin(), {"xdotool", "key"});
    glass.run(keys);
  }
  void await_keys() {
    terminal.await_keys([&](char letter) { press({std::string(1, letter)}); });
  }
  testing::AssertionResult pastes(const std::string& expected, const std::string& keys = "ctrl+v") {
    press({keys});
    return terminal.receives(expected);
  }
  // News of a copy takes time. The viewer has it once it shows a later change of the desktop's background.
  void await_news() {
    const Pixel colour = 0x2040f0 + 0x100000 * ++backgrounds;
    source.run({"xsetroot", "-solid", fmt::format("#{:06x}", colour)});
    EXPECT_TRUE(wait_until([&] { return (*glass.pixels().view().at({500, 400}) & 0xffffff) == colour; }));
  }
  // What the desktop's own user gets by typing an a.
  bool own_a_becomes(const std::string& expected) {
    return wait_until([&] {
      source.run({"xdotool", "key", "38"});
      return static_cast<bool>(terminal.receives(expected));
    });
  }
  // Does it while another window has the focus. The viewer shows that it knows so by releasing Ctrl.
  void elsewhere(const std::function<void()>& action) {
    glass.run({"xdotool", "keydown", "ctrl"});
    ASSERT_TRUE(own_a_becomes("\1"));
    {
      const Process other({"xterm", "-geometry", "10x2+0+0"}, glass.server().variables());
      ASSERT_TRUE(own_a_becomes("a"));
      glass.run({"xdotool", "keyup", "ctrl"});
      action();
      action();
      await_news();
    }
    await_keys();
  }

  User user;
  Screen source{{640, 480}};
  Screen glass{{640, 480}};
  Process window_manager{{"openbox"}, user.variables(&glass)};
  Terminal terminal{Terminal::Kind::kXterm, with_paste_keys(source.server().variables(), user.path("xterm"))};
  Copiers there{source.server().variables()};
  Copiers here{glass.server().variables()};
  std::vector<std::unique_ptr<Process>> servers;
  std::optional<Process> viewer;
  std::optional<Kiosk> browser;
  Pixel backgrounds = 0;
};

TEST_P(Pasting, TextLeavesOnlyWithAPasteKeyAndLandsAheadOfIt) {
  elsewhere([] {});
  press({"ctrl", "ctrl+a", "shift", "v"});
  EXPECT_TRUE(terminal.receives("\1v"));
  EXPECT_EQ(there.paste(), "");
  EXPECT_TRUE(pastes("from before"));

  for (const std::string keys : {"ctrl+shift+v", "shift+Insert"}) {
    here.copy("by " + keys + " 窓");
    EXPECT_TRUE(pastes("by " + keys + " 窓", keys));
  }
  // A terminal takes Ctrl+C, and copies nothing.
  here.copy("a command");
  press({"ctrl+c"});
  EXPECT_TRUE(pastes("\3a command"));

  glass.run({"setxkbmap", "ru,us"});
  here.copy("я");
  EXPECT_TRUE(pastes("я", "37+55")) << "by the places of Ctrl and V";
}

TEST_P(Pasting, ANewerCopyOnTheDesktopStays) {
  elsewhere([&] { there.copy("while away"); });
  EXPECT_TRUE(pastes("while away"));
  EXPECT_EQ(here.paste(), "from before");

  here.copy("older than a secret");
  there.copy_secret("hunter2");
  await_news();
  EXPECT_TRUE(pastes("hunter2"));
  EXPECT_EQ(here.paste(), "older than a secret");

  here.copy("older than a picture");
  there.copy_picture();
  await_news();
  press({"ctrl+v", "a"});
  ASSERT_TRUE(terminal.comes_to_end_with("a"));
  EXPECT_TRUE(there.holds_picture());
  await_keys();

  here.copy("older than Ctrl+C");
  press({"ctrl+c", "ctrl+v"});
  ASSERT_TRUE(terminal.receives("\3"));
  there.copy("by Ctrl+C");
  EXPECT_TRUE(terminal.receives("by Ctrl+C"));
  await_news();

  elsewhere([&] { here.copy("the newest"); });
  EXPECT_TRUE(pastes("the newest"));
}

INSTANTIATE_TEST_SUITE_P(With, Pasting, testing::Values("view", "relayed_view", "chromium", "firefox"),
                         [](const auto& each) { return each.param; });

using PastingInView = Pasting;

TEST_P(PastingInView, ASecretLeavesOnlyWithAPasteAndKeepsItsMark) {
  elsewhere([&] { here.copy_secret("hunter2"); });
  EXPECT_EQ(there.paste(), "");
  EXPECT_TRUE(pastes("hunter2"));
  EXPECT_TRUE(there.holds_secret());

  elsewhere([&] {
    there.copy("first");
    await_news();
    here.copy("second");
  });
  EXPECT_TRUE(pastes("second"));

  here.copy(std::string(kMaxClipboardBytes + 1, 'x'));
  press({"ctrl+v", "a"});
  EXPECT_TRUE(terminal.receives("a"));
  EXPECT_TRUE(has(viewer->err(), "over 256 kB"));
}

INSTANTIATE_TEST_SUITE_P(With, PastingInView, testing::Values("view", "relayed_view"),
                         [](const auto& each) { return each.param; });

using PastingInVnc = Pasting;

TEST_P(PastingInVnc, TextLandsAheadOfTheKey) {
  for (const std::string text : {"one", "two 窓", "three"}) {
    elsewhere([&] { here.copy(text); });
    EXPECT_TRUE(pastes(text));
  }
}

INSTANTIATE_TEST_SUITE_P(With, PastingInVnc, testing::Values("tigervnc"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace framewire::test
