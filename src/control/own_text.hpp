#pragma once

#include <optional>
#include <string>

#include "control/clipboard.hpp"

namespace framewire {

// The text that we have put on a clipboard. A clipboard manager copies each new text again, to keep it when
// its owner ends. Such a takeover is no copy of the user's.
class OwnText {
 public:
  void put_on(Clipboard& clipboard, const ClipboardText& content) {
    // The text may land although set() throws, and must then still be known as ours.
    text_ = content.text;
    landed_at_.reset();
    clipboard.set(content);
    landed_at_ = Clock::now();
  }
  void forget() { *this = {}; }

  bool is(const std::string& text) const { return !text.empty() && text == text_; }
  bool has_landed() const { return landed_at_.has_value(); }

  // Whether a copy at this time is a takeover. `read_text` gives the copy's text. It is called only if the
  // time fits, since reading asks another program.
  bool is_taken_over(TimePoint copied_at, const auto& read_text) const {
    return landed_at_ && copied_at < *landed_at_ + Clipboard::kTakeoverTime && is(read_text());
  }

 private:
  std::string text_;
  std::optional<TimePoint> landed_at_;
};

}  // namespace framewire
