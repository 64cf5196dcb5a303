#include "os/standard_output.hpp"

#include <windows.h>

#include <atomic>

namespace framewire {
namespace {

class WindowsOutput final : public StandardOutput {
 public:
  bool is_terminal() const override {
    DWORD mode = 0;
    return GetConsoleMode(output_, &mode) != 0;
  }

  std::error_code write(ByteSpan bytes, const std::stop_token& stop) override {
    std::atomic<bool> writing = false;
    // CancelIoEx cancels only a write that has begun. One call may come too early, so it is repeated.
    const std::stop_callback cancel(stop, [&] {
      for (; writing; Sleep(1)) CancelIoEx(output_, nullptr);
    });
    writing = true;
    std::error_code error;
    while (!bytes.empty() && !error) {
      DWORD written = 0;
      if (stop.stop_requested()) {
        error = std::make_error_code(std::errc::operation_canceled);
      } else if (!WriteFile(output_, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr)) {
        error = {static_cast<int>(GetLastError()), std::system_category()};
      }
      bytes = bytes.subspan(written);
    }
    writing = false;
    return error;
  }

 private:
  HANDLE output_ = GetStdHandle(STD_OUTPUT_HANDLE);
};

}  // namespace

std::unique_ptr<StandardOutput> open_standard_output() { return std::make_unique<WindowsOutput>(); }

}  // namespace framewire
