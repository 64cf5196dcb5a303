#include "platform/window_clipboard.hpp"

#include "platform/platform.hpp"

namespace framewire {

std::unique_ptr<Clipboard> open_clipboard_for_window(const std::stop_token& stop) {
  return native_platform().open_clipboard_for_window(stop);
}

}  // namespace framewire
