#include "app/window/local_clipboard.hpp"

#include "base/unicode.hpp"
#include "platform/window_clipboard.hpp"

namespace framewire::app {

LocalClipboard::LocalClipboard(Log log)
    : thread_({.open = open_clipboard_for_window,
               .on_copy = std::bind_front(&LocalClipboard::note_copy, this),
               .on_close = [this] { own_text_.forget(); }},
              std::move(log)) {}

std::optional<LocalClipboard::Copy> LocalClipboard::read() {
  const auto result = std::make_shared<Copy>();
  const auto task = [this, result](Clipboard& clipboard) {
    *result = {clipboard.read(Clipboard::Secrets::kRead), copied_at_};
  };
  if (!thread_.call(task)) return std::nullopt;
  Copy& copy = *result;
  copy.content.text = clipboard_text(copy.content.text);
  return copy.content.text.empty() ? std::nullopt : std::optional(std::move(copy));
}

void LocalClipboard::set(const std::string& text) {
  thread_.call([this, text](Clipboard& clipboard) {
    // A server on this same desktop would take the same text for a new copy, and send it again.
    if (own_text_.is(text) && own_text_.has_landed()) return;
    own_text_.put_on(clipboard, {text});
    copied_at_ = TimePoint::min();
  });
}

void LocalClipboard::note_copy(Clipboard& clipboard) {
  const TimePoint now = Clock::now();
  const auto read_text = [&] { return clipboard_text(clipboard.read(Clipboard::Secrets::kSkip).text); };
  if (own_text_.is_taken_over(now, read_text)) return;
  own_text_.forget();
  copied_at_ = now;
}

}  // namespace framewire::app
