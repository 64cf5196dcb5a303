// The app as a double click starts it, with Wine's own tray.

#include <gmock/gmock.h>
#include <windows.h>
// shellapi.h needs windows.h first.
#include <shellapi.h>

#include "app/desktop/windows/command_words.hpp"
#include "app/desktop/windows/registry.hpp"
#include "app/panel/panel_client.hpp"
#include "app/windows/exe.hpp"
#include "os/windows/handle.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;

class WindowsApp : public testing::Test {
 protected:
  // The stand-in for the browser copies the page that it is given.
  WindowsApp() {
    const std::wstring command =
        LR"(C:\windows\system32\cmd.exe /c copy "%1" ")" + (home / "opened").wstring() + L'"';
    EXPECT_TRUE(app::set_registry_text(
        HKEY_CURRENT_USER,
        LR"(Software\Microsoft\Windows\Shell\Associations\UrlAssociations\http\UserChoice)", L"ProgId",
        L"browser"));
    EXPECT_TRUE(
        app::set_registry_text(HKEY_CLASSES_ROOT, LR"(browser\shell\open\command)", nullptr, command));
  }

  PanelAddress await_browser() const {
    std::string page;
    EXPECT_TRUE(wait_until([&] { return (page = read_file(home / "opened")).ends_with("</a>\n"); }));
    wait_until([&] { return DeleteFileW((home / "opened").c_str()) != FALSE; });
    return PanelAddress(page);
  }

  // Does what the shell does for a right click on the icon, and then types the item's underlined letter.
  static void pick_from_menu(wchar_t letter) {
    const HWND window = FindWindowW(L"framewire-tray", nullptr);
    ASSERT_TRUE(wait_until([] { return !IsWindowVisible(FindWindowW(L"#32768", nullptr)); }));
    PostMessageW(window, WM_APP, MAKEWPARAM(300, 300), WM_CONTEXTMENU);
    ASSERT_TRUE(wait_until([] { return IsWindowVisible(FindWindowW(L"#32768", nullptr)) != FALSE; }));
    PostMessageW(window, WM_CHAR, letter, 1);
  }

  TempFolder home;
  ScopedVariable config{"APPDATA", home.path().string()};
  ScopedVariable profile{"USERPROFILE", home.path().string()};
};

TEST_F(WindowsApp, ADoubleClickOpensThePanelWithNoConsoleAndASecondOneOpensItAgain) {
  const Exe exe(L"");
  const PanelAddress panel = await_browser();
  EXPECT_TRUE(wait_until([&] { return !exe.has_console_window(); }));
  EXPECT_EQ(PanelClient(panel, {{"action", "watch"}}).until("/has_tray", true)["phase"], "idle");
  // A start that comes just after the first counts as part of the same double click.
  EXPECT_TRUE(
      wait_until([&] { return Exe(L"").exit_code() == 0UL && std::filesystem::exists(home / "opened"); }));
  EXPECT_EQ(await_browser().secret, panel.secret);
  PostMessageW(FindWindowW(L"framewire-tray", nullptr), WM_CLOSE, 0, 0);
  EXPECT_EQ(exe.exit_code(), 0UL);
}

TEST_F(WindowsApp, TheTrayMenuPausesStopsAndQuits) {
  const Exe exe(L"app --listen 127.0.0.1:0 --web-port 0 --backend gdi");
  const PanelAddress panel = await_browser();
  EXPECT_THAT(
      PanelClient(panel, {{"action", "thumbnails"}}).until("/key", "monitor 1")["picture"].get<std::string>(),
      HasSubstr("image/png"));
  PanelClient watcher(panel, {{"action", "watch"}});
  PanelClient(panel, start_request()).next();
  watcher.until("/phase", "sharing");
  pick_from_menu(L'p');
  watcher.until("/share/is_paused_by_host", true);
  pick_from_menu(L's');
  watcher.until("/phase", "idle");
  pick_from_menu(L'q');
  EXPECT_EQ(exe.exit_code(), 0UL);
}

TEST_F(WindowsApp, StartsAtLogInOnRequestAndTellsWhyAViewerEnds) {
  const Exe exe(L"app");
  const PanelAddress panel = await_browser();
  for (const bool starts : {true, false}) {
    PanelClient(panel, {{"action", "start-at-log-in"}, {"on", starts}}).next();
    std::array<wchar_t, 1000> line{};
    DWORD size_bytes = sizeof line;
    RegGetValueW(HKEY_CURRENT_USER, LR"(Software\Microsoft\Windows\CurrentVersion\Run)", L"framewire",
                 RRF_RT_REG_SZ, nullptr, line.data(), &size_bytes);
    EXPECT_EQ(narrowed(line.data()).ends_with(R"(framewirew.exe" app --background)"), starts);
    EXPECT_EQ(PanelClient(panel, {{"action", "watch"}}).next()["starts_at_log_in"], starts);
  }
  EXPECT_THAT(PanelClient(panel, {{"action", "view"}, {"address", "127.0.0.1:70000"}}).next().dump(),
              HasSubstr("70000"));
}

TEST(CommandWords, AnyWordComesBackAsItWas) {
  for (const std::wstring word : {L"", L"a b", LR"(a" --insecure ")", LR"(C:\a b\)", LR"(\\"\)"}) {
    int count = 0;
    const Handle<wchar_t*, win32::free_local> words(
        CommandLineToArgvW((L"x " + app::quoted_word(word)).c_str(), &count));
    ASSERT_EQ(count, 2);
    EXPECT_EQ(words.get()[1], word);
  }
}

}  // namespace
}  // namespace framewire::test
