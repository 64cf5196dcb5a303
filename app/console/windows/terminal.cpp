#include "app/console/terminal.hpp"

#include <windows.h>

#include <array>
#include <atomic>

#include "os/windows/wide.hpp"

namespace framewire::app {
namespace {

std::optional<DWORD> console_mode(HANDLE stream) {
  DWORD mode = 0;
  return GetConsoleMode(stream, &mode) ? std::optional(mode) : std::nullopt;
}

}  // namespace

struct Terminal::Impl {
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE);
  HANDLE error = GetStdHandle(STD_ERROR_HANDLE);
  std::optional<DWORD> input_mode = console_mode(input);
  std::optional<DWORD> error_mode = console_mode(error);
  bool obeys_ansi = error_mode && SetConsoleMode(error, *error_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  std::atomic<bool> echo_is_off{false};
};

Terminal::Terminal() : impl_(std::make_unique<Impl>()) {}

Terminal::~Terminal() {
  if (impl_->obeys_ansi) SetConsoleMode(impl_->error, *impl_->error_mode);
}

bool Terminal::write(Stream stream, std::string_view bytes) {
  const HANDLE handle = stream == Stream::kOut ? impl_->out : impl_->error;
  DWORD count = 0;
  if (console_mode(handle)) {
    const std::wstring text = widened(bytes);
    return WriteConsoleW(handle, text.data(), static_cast<DWORD>(text.size()), &count, nullptr);
  }
  for (; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!WriteFile(handle, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr)) return false;
  }
  return true;
}

std::optional<int> Terminal::columns() const {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!impl_->obeys_ansi || !GetConsoleScreenBufferInfo(impl_->error, &screen)) return std::nullopt;
  return screen.dwSize.X;
}

bool Terminal::is_interactive() const { return impl_->input_mode.has_value(); }

void Terminal::hide_echo() {
  impl_->echo_is_off =
      impl_->input_mode && SetConsoleMode(impl_->input, *impl_->input_mode & ~ENABLE_ECHO_INPUT);
}

void Terminal::restore_echo() {
  if (impl_->echo_is_off.exchange(false)) SetConsoleMode(impl_->input, *impl_->input_mode);
}

std::optional<std::string> Terminal::read_line() {
  std::wstring line;
  while (!line.ends_with(L'\n')) {
    std::array<wchar_t, 256> chunk{};
    DWORD count = 0;
    if (!ReadConsoleW(impl_->input, chunk.data(), static_cast<DWORD>(chunk.size()), &count, nullptr))
      return {};
    if (count == 0) {
      // Ctrl-C ends the read before its handler has run. The sleep lets the handler end the program, before
      // our caller complains of a missing answer.
      Sleep(1000);
      return std::nullopt;
    }
    line.append(chunk.data(), count);
  }
  return narrowed(line.substr(0, line.find_first_of(L"\r\n")));
}

}  // namespace framewire::app
