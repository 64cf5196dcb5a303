#include "capture/input/clipboard.hpp"

#include <mutex>

#include "base/unicode.hpp"
#include "capture/windows/failure.hpp"
#include "os/timer.hpp"
#include "os/windows/message_loop.hpp"
#include "os/windows/wide.hpp"

namespace framewire {
namespace {

// Keeps other programs from the clipboard while it lives.
class OpenedClipboard {
 public:
  explicit OpenedClipboard(HWND owner) {
    // Each program that listens has it open for a moment after a change.
    for (int tries_left = 20; !is_open_ && tries_left > 0; --tries_left) {
      is_open_ = OpenClipboard(owner) != 0;
      if (!is_open_) sleep_until(Clock::now() + 10ms);
    }
  }
  OpenedClipboard(const OpenedClipboard&) = delete;
  OpenedClipboard& operator=(const OpenedClipboard&) = delete;
  ~OpenedClipboard() {
    if (is_open_) CloseClipboard();
  }

  explicit operator bool() const { return is_open_; }

 private:
  bool is_open_ = false;
};

class WindowsClipboard final : public Clipboard {
 public:
  explicit WindowsClipboard(std::stop_token stop) : stop_(std::move(stop)) {
    if (!window_ || !AddClipboardFormatListener(window_.get()))
      throw win32::last_failure_of("AddClipboardFormatListener");
    SetWindowLongPtrW(window_.get(), GWLP_USERDATA, reinterpret_cast<LONG_PTR>(&woken_));
    SetWindowLongPtrW(window_.get(), GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(receive));
  }

  void run(const OnCopy& on_copy) override {
    const std::stop_callback wake(stop_, [this] { woken_.set(); });
    // What was copied before sharing began stays private.
    DWORD seen = GetClipboardSequenceNumber();
    while (!stop_.stop_requested()) {
      win32::dispatch_messages_until(woken_);
      woken_.reset();
      if (const std::optional<std::string> text = take_own_text()) write(*text);
      if (GetClipboardSequenceNumber() == seen) continue;
      seen = GetClipboardSequenceNumber();
      if (GetClipboardOwner() != window_.get()) on_copy(read());
    }
  }

  // Windows sends messages to the owner's window meanwhile, so that window's thread does the work.
  void set(const std::string& text) override {
    const std::scoped_lock lock(mutex_);
    own_text_ = text;
    woken_.set();
  }

 private:
  struct Destroy {
    void operator()(HWND window) const { DestroyWindow(window); }
  };

  static LRESULT CALLBACK receive(HWND window, UINT message, WPARAM word, LPARAM pointer) {
    if (message == WM_CLIPBOARDUPDATE)
      reinterpret_cast<win32::Event*>(GetWindowLongPtrW(window, GWLP_USERDATA))->set();
    return DefWindowProcW(window, message, word, pointer);
  }

  std::optional<std::string> take_own_text() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(own_text_, std::nullopt);
  }

  // Empty if there is no text, or if a password manager has marked it as secret.
  std::string read() const {
    const OpenedClipboard opened(window_.get());
    if (!opened || IsClipboardFormatAvailable(secret_format_)) return "";
    const HANDLE memory = GetClipboardData(CF_UNICODETEXT);
    const auto* units = memory ? static_cast<const wchar_t*>(GlobalLock(memory)) : nullptr;
    if (!units) return "";
    const std::wstring text(units,
                            wcsnlen(units, std::min(GlobalSize(memory) / sizeof(wchar_t), kMaxReadBytes)));
    GlobalUnlock(memory);
    return narrowed(text);
  }

  void write(const std::string& text) const {
    const std::wstring units = widened(with_crlf(text));
    const std::size_t size_bytes = (units.size() + 1) * sizeof(wchar_t);
    const OpenedClipboard opened(window_.get());
    const HGLOBAL memory = opened && EmptyClipboard() ? GlobalAlloc(GMEM_MOVEABLE, size_bytes) : nullptr;
    if (!memory) throw win32::last_failure_of("OpenClipboard");
    std::memcpy(GlobalLock(memory), units.c_str(), size_bytes);
    GlobalUnlock(memory);
    if (!SetClipboardData(CF_UNICODETEXT, memory)) GlobalFree(memory);
  }

  std::stop_token stop_;
  win32::Event woken_;
  UINT secret_format_ = RegisterClipboardFormatW(L"ExcludeClipboardContentFromMonitorProcessing");
  std::unique_ptr<std::remove_pointer_t<HWND>, Destroy> window_{
      CreateWindowExW(0, L"STATIC", L"", 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr, nullptr, nullptr)};
  std::mutex mutex_;
  std::optional<std::string> own_text_;
};

}  // namespace

std::unique_ptr<Clipboard> open_platform_clipboard(const std::stop_token& stop) {
  return std::make_unique<WindowsClipboard>(stop);
}

}  // namespace framewire
