#include "control/shared_clipboard.hpp"

#include "base/unicode.hpp"
#include "os/abandonable.hpp"

namespace framewire {

SharedClipboard::SharedClipboard(Hub& hub, Log log, std::stop_token stop)
    : hub_(hub),
      log_(std::move(log)),
      stop_(std::move(stop)),
      thread_({.open = std::bind_front(&SharedClipboard::open, this),
               .on_copy = std::bind_front(&SharedClipboard::note_copy, this),
               .on_close = [this] { hub_.input().publish_copy({}); }},
              log_) {}

void SharedClipboard::set_maker(MakeClipboard make) {
  const std::scoped_lock lock(mutex_);
  make_ = std::move(make);
  changed_.notify_all();
}

std::unique_ptr<Clipboard> SharedClipboard::open(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, stop, [this] { return make_ != nullptr; })) throw cancelled();
  const MakeClipboard make = make_;
  lock.unlock();
  try {
    std::unique_ptr<Clipboard> clipboard = make(stop);
    hub_.input().set_offers_clipboard(true);
    return clipboard;
  } catch (const std::exception&) {
    // Viewers then keep their text, and their paste keys work within the desktop.
    hub_.input().set_offers_clipboard(false);
    throw;
  }
}

void SharedClipboard::note_input(const Input& input) {
  const TimePoint until = Clock::now() + copy_delay_.after(input);
  const std::scoped_lock lock(mutex_);
  may_copy_until_ = std::max(may_copy_until_, until);
}

// With Ctrl+C followed at once by Ctrl+V, the copy is yet to come.
void SharedClipboard::wait_for_programs() {
  std::unique_lock lock(mutex_);
  const TimePoint deadline = may_copy_until_;
  changed_.wait_until(lock, stop_, deadline, [&] { return may_copy_until_ != deadline; });
}

bool SharedClipboard::paste(const ClipboardInput& input) {
  wait_for_programs();
  return thread_.call([this, input](Clipboard& clipboard) {
    if (!is_live() || hub_.input().has_newer_copy_than(input)) return;
    pasted_.put_on(clipboard, {input.text, input.is_secret});
    hub_.input().publish_copy({.time = input.copied_at.value_or(Clock::now()), .is_pasted = true});
  });
}

std::string SharedClipboard::read_shareable_text(Clipboard& clipboard) const {
  try {
    return clipboard_text(clipboard.read(Clipboard::Secrets::kSkip).text);
  } catch (const Error& error) {
    // The copy still counts. If the clipboard is lost, its next wait says so.
    if (!stop_.stop_requested()) log_.warn("the text that was copied is not shared: {}", error.what());
    return "";
  }
}

void SharedClipboard::note_copy(Clipboard& clipboard) {
  const TimePoint now = Clock::now();
  const std::string text = is_live() ? read_shareable_text(clipboard) : "";
  if (pasted_.is_taken_over(now, [&]() -> const std::string& { return text; })) return;

  hub_.input().publish_copy({.time = now});
  {
    const std::scoped_lock lock(mutex_);
    may_copy_until_ = {};
    changed_.notify_all();
  }
  publish_text(text);
}

void SharedClipboard::publish_text(const std::string& text) {
  // A page cannot tell whether it pastes a secret, so no pasted text goes to other viewers.
  if (text.empty() || pasted_.is(text) || !is_live()) return;
  pasted_.forget();
  if (text.size() > kMaxClipboardBytes) {
    return log_.warn("the text that was copied is not shared: it is over {} kB", kMaxClipboardBytes / 1024);
  }
  hub_.input().publish_clipboard(text);
}

}  // namespace framewire
