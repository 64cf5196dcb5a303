#pragma once

#include <optional>
#include <string>

#include "control/clipboard_thread.hpp"
#include "control/own_text.hpp"

namespace framewire::app {

// The clipboard of the computer that the window is on. SDL's would tell neither when a text was copied, nor
// whether it is a secret.
class LocalClipboard {
 public:
  struct Copy {
    ClipboardText content;
    // What the clipboard held before the LocalClipboard was made counts as copied at that moment. A text that
    // set() has put there is older than any other.
    TimePoint time;
  };

  explicit LocalClipboard(Log log);

  // Nothing if there is no text.
  std::optional<Copy> read();
  void set(const std::string& text);

 private:
  void note_copy(Clipboard& clipboard);

  // Only the clipboard's thread uses the next two members.
  TimePoint copied_at_ = Clock::now();
  OwnText own_text_;  // forgotten once the clipboard no longer holds it

  ClipboardThread thread_;
};

}  // namespace framewire::app
