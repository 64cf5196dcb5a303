#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/time.hpp"
#include "framewire/control.hpp"

namespace framewire {

struct ClipboardText {
  std::string text;        // UTF-8; empty if the clipboard holds none
  bool is_secret = false;  // marked so by a password manager or a browser
};

// One OS interface to the desktop's clipboard, with no policy. One thread makes, uses and destroys it. Every
// method throws Error, and the clipboard is made anew once wait_for_copy() has thrown.
class Clipboard {
 public:
  // A text may have CRLF between lines, so read() goes this far and no further.
  static constexpr std::size_t kMaxReadBytes = 2 * kMaxClipboardBytes + 2;
  // How long another program may take to hand a text over, or to take ours.
  static constexpr Duration kTransferTimeout = 2s;
  // How long a clipboard manager may take to copy a text again, after the text was set or its owner ended.
  static constexpr Duration kTakeoverTime = 1s;

  enum class Secrets { kSkip, kRead };

  virtual ~Clipboard() = default;

  // Sleeps, and hands our text to the programs that paste. Returns true once another program has copied
  // anything, text or not, since the last call or since the clipboard was opened. Emptying the clipboard is
  // no copy. Returns false on a stop, and after wake() once the desktop has confirmed that there is no copy
  // to tell of.
  virtual bool wait_for_copy() = 0;
  // Ends the current wait_for_copy(), or the next. The only method for other threads; it never throws.
  virtual void wake() = 0;

  // What the clipboard holds now. A secret that is skipped is never asked for. The text is empty if its owner
  // does not answer in time, or if another copy comes meanwhile.
  virtual ClipboardText read(Secrets secrets) = 0;
  // Returns once a program that pastes would get this text, with the mark of a secret if it is one.
  virtual void set(const ClipboardText& content) = 0;
};

// A maker may be called on any thread, and after its backend is gone. The stop ends the clipboard's waits.
using MakeClipboard = std::function<std::unique_ptr<Clipboard>(const std::stop_token&)>;

}  // namespace framewire
