#include "os/system_error.hpp"

#include <windows.h>

#include "os/windows/wide.hpp"

namespace framewire {

// The standard library would give Windows' messages in the ANSI code page.
std::string message_of(const std::error_code& error) {
  if (error.category() != std::system_category()) return error.message();
  constexpr DWORD kFlags =
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  std::wstring text(1024, L'\0');
  text.resize(FormatMessageW(kFlags, nullptr, static_cast<DWORD>(error.value()), 0, text.data(),
                             static_cast<DWORD>(text.size()), nullptr));
  text.erase(text.find_last_not_of(L". ") + 1);
  return text.empty() ? "error " + std::to_string(error.value()) : narrowed(text);
}

}  // namespace framewire
