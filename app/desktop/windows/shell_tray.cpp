#include "app/desktop/threaded_tray.hpp"

#include <windows.h>
// These need windows.h first.
#include <shellapi.h>
#include <windowsx.h>

#include <array>
#include <atomic>
#include <span>
#include <thread>

#include "os/windows/message_loop.hpp"
#include "os/windows/wide.hpp"

namespace framewire::app {
namespace {

constexpr UINT kIconMessage = WM_APP;
constexpr UINT kWakeMessage = WM_APP + 1;
// Nothing tells that Explorer has ended, or has become able to answer.
constexpr UINT kShellCheckMs = 2000;

void destroy_icon(HICON icon) { DestroyIcon(icon); }
void destroy_menu(HMENU menu) { DestroyMenu(menu); }
using OwnedIcon = Handle<std::remove_pointer_t<HICON>, destroy_icon>;

OwnedIcon make_icon(TrayLook look) {
  const int side_px = GetSystemMetrics(SM_CXICON);
  const std::vector<std::uint32_t> pixels = tray_icon(look, side_px);
  // The alpha of the pixels takes the place of the mask.
  const std::vector<BYTE> mask(pixels.size());
  return OwnedIcon(CreateIcon(GetModuleHandleW(nullptr), side_px, side_px, 1, 32, mask.data(),
                              reinterpret_cast<const BYTE*>(pixels.data())));
}

// The field is all zeros, and keeps its last one.
void copy_text(std::string_view text, std::span<wchar_t> field) {
  widened(text).copy(field.data(), field.size() - 1);
}

class ShellTray final : public ThreadedTray {
 public:
  explicit ShellTray(Listener listener) : ThreadedTray(std::move(listener)) {}
  ShellTray(const ShellTray&) = delete;
  ShellTray& operator=(const ShellTray&) = delete;
  ~ShellTray() override {
    must_end_.set();
    // An open menu has a message loop of its own.
    if (const HWND window = window_) PostMessageW(window, WM_CANCELMODE, 0, 0);
  }

 private:
  void wake() override {
    if (const HWND window = window_) PostMessageW(window, kWakeMessage, 0, 0);
  }

  // Only a top-level window hears that the taskbar has been made again.
  void run() {
    const WNDCLASSW kind{.lpfnWndProc = on_message, .lpszClassName = L"framewire-tray"};
    RegisterClassW(&kind);
    const HWND window = CreateWindowW(kind.lpszClassName, L"framewire", WS_OVERLAPPED, 0, 0, 0, 0, nullptr,
                                      nullptr, nullptr, nullptr);
    SetWindowLongPtrW(window, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    // An app that runs elevated would not get Explorer's messages.
    for (const UINT message : {taskbar_created_, kIconMessage})
      ChangeWindowMessageFilterEx(window, message, MSGFLT_ALLOW, nullptr);
    window_ = window;
    SetTimer(window, 1, kShellCheckMs, nullptr);
    show_icon();
    follow_wanted();
    win32::dispatch_messages_until(must_end_);
    tell_shell(NIM_DELETE, {});
    DestroyWindow(window_.exchange(nullptr));
  }

  static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM word, LPARAM pointer) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Windows keeps the pointer as a number.
    if (auto* self = reinterpret_cast<ShellTray*>(GetWindowLongPtrW(window, GWLP_USERDATA))) {
      if (message == kWakeMessage) self->follow_wanted();
      const bool must_check =
          message == WM_TIMER && (self->state_.look != TrayLook::kIdle || !self->is_shown());
      if (must_check || message == self->taskbar_created_) self->show_icon();
      if (message == WM_CLOSE) self->act(TrayAction::kQuit);
      if (message == kIconMessage)
        self->handle_icon_event(LOWORD(pointer), {GET_X_LPARAM(word), GET_Y_LPARAM(word)});
    }
    // The default for WM_CLOSE would take the icon away before the share has ended.
    return message == WM_CLOSE ? 0 : DefWindowProcW(window, message, word, pointer);
  }

  bool tell_shell(DWORD request, NOTIFYICONDATAW data) const {
    data.cbSize = sizeof data;
    data.hWnd = window_;
    return Shell_NotifyIconW(request, &data);
  }

  void show_icon() {
    NOTIFYICONDATAW data{.uFlags = NIF_MESSAGE | NIF_ICON | NIF_TIP | NIF_SHOWTIP,
                         .uCallbackMessage = kIconMessage,
                         .hIcon = icon_.get()};
    copy_text("framewire: " + state_.text, data.szTip);
    const bool is_shown = tell_shell(NIM_MODIFY, data) || tell_shell(NIM_ADD, data);
    data.uVersion = NOTIFYICON_VERSION_4;
    set_shown(is_shown && tell_shell(NIM_SETVERSION, data));
  }

  // An empty text removes the balloon.
  void show_balloon(const Notification& notification) const {
    NOTIFYICONDATAW data{.uFlags = NIF_INFO | NIF_SHOWTIP};
    copy_text(notification.title, data.szInfoTitle);
    copy_text(notification.text, data.szInfo);
    data.dwInfoFlags = notification.is_urgent ? NIIF_WARNING : NIIF_INFO;
    tell_shell(NIM_MODIFY, data);
  }

  void follow_wanted() {
    const Wanted wanted = take_wanted();
    if (wanted.state) {
      state_ = *wanted.state;
      icon_ = make_icon(state_.look);
      show_icon();
    }
    if (wanted.withdraws || wanted.notification) show_balloon({});
    if (!wanted.notification) return;
    show_balloon(*wanted.notification);
    // During a full-screen game Windows holds balloons back, but still plays a sound.
    if (wanted.notification->is_urgent) MessageBeep(MB_ICONWARNING);
  }

  void handle_icon_event(UINT event, POINT place) {
    if (event == WM_CONTEXTMENU) show_menu(place);
    if (event == NIN_SELECT || event == NIN_KEYSELECT || event == NIN_BALLOONUSERCLICK)
      act(TrayAction::kOpen);
  }

  void show_menu(POINT place) {
    const std::array items = tray_menu(state_);
    const Handle<std::remove_pointer_t<HMENU>, destroy_menu> menu(CreatePopupMenu());
    for (UINT_PTR id = 1; const TrayMenuItem& item : items)
      AppendMenuW(menu.get(), item.is_enabled ? MF_STRING : MF_GRAYED, id++,
                  (L'&' + widened(item.label)).c_str());
    SetMenuDefaultItem(menu.get(), 0, TRUE);
    // Without these two calls, a click elsewhere would not close the menu, and the next one would close at
    // once.
    SetForegroundWindow(window_);
    const int id = TrackPopupMenuEx(menu.get(), TPM_RETURNCMD | TPM_NONOTIFY | TPM_RIGHTBUTTON, place.x,
                                    place.y, window_, nullptr);
    PostMessageW(window_, WM_NULL, 0, 0);
    if (id == 0) tell_shell(NIM_SETFOCUS, {});
    if (id > 0) act(items.at(static_cast<std::size_t>(id) - 1).action);
  }

  const UINT taskbar_created_ = RegisterWindowMessageW(L"TaskbarCreated");
  std::atomic<HWND> window_ = nullptr;
  TrayState state_;
  OwnedIcon icon_ = make_icon(state_.look);
  win32::Event must_end_;
  std::jthread thread_{[this] { run(); }};
};

}  // namespace

std::unique_ptr<Tray> make_tray(Tray::Listener listener) {
  return std::make_unique<ShellTray>(std::move(listener));
}

}  // namespace framewire::app
