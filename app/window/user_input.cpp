#include "app/window/user_input.hpp"

#include <SDL.h>

#include "app/window/scan_codes.hpp"
#include "base/handle.hpp"
#include "base/unicode.hpp"

namespace framewire::app {
namespace {

Key key_of(const SDL_Keysym& key) {
  const bool is_character = key.sym >= ' ' && key.sym < 0x7f;
  return {pc_scan_code(key.scancode), is_character ? static_cast<std::uint32_t>(key.sym) : 0};
}

bool is_window_event(const SDL_Event& event, SDL_WindowEventID kind) {
  return event.type == SDL_WINDOWEVENT && event.window.event == kind;
}

}  // namespace

UserInput::UserInput(Window& window, const Feed& feed, Options options, Log log)
    : window_(window), feed_(feed), log_(std::move(log)), muted_(options.muted) {
  if (!options.view_only) controller_.emplace(feed, [&window] { window.wake(); });
}

void UserInput::handle(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN && handle_shortcut(event.key)) return;
  if (controller_) send(event);
}

bool UserInput::handle_shortcut(const SDL_KeyboardEvent& key) {
  const int held = key.keysym.mod;
  const bool has_prefix = (held & KMOD_CTRL) != 0 && (held & KMOD_ALT) != 0 && (held & KMOD_SHIFT) != 0;
  if (has_control() && !has_prefix) return false;
  if (key.repeat != 0) return true;
  if (key.keysym.sym == SDLK_F11) {
    window_.set_fullscreen(!window_.is_fullscreen());
  } else if (key.keysym.sym == SDLK_ESCAPE && window_.is_fullscreen()) {
    window_.set_fullscreen(false);
  } else if (key.keysym.sym == SDLK_m) {
    muted_ = !muted_;
  } else if (key.keysym.scancode == SDL_SCANCODE_1) {
    window_.switch_actual_size();
  } else if (key.keysym.sym == SDLK_k && has_prefix) {
    window_.switch_keyboard_grab();
  } else {
    return false;
  }
  return true;
}

void UserInput::send(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
    const Key key = key_of(event.key.keysym);
    // X11 does not tell of a copy by another program, and a paste begins with one of these.
    const bool may_begin_paste = event.key.keysym.sym == SDLK_LCTRL || event.key.keysym.sym == SDLK_RCTRL;
    if (may_begin_paste && event.type == SDL_KEYDOWN && event.key.repeat == 0) send_clipboard();
    if (key.scan_code != 0 || key.keysym != 0) controller_->set_key(key, event.type == SDL_KEYDOWN);
  } else if (event.type == SDL_MOUSEMOTION) {
    controller_->move_pointer(window_.pointer_in_picture());
  } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    controller_->move_pointer(window_.pointer_in_picture());
    // SDL has them in the same order.
    controller_->set_button(static_cast<MouseButton>(event.button.button - SDL_BUTTON_LEFT),
                            event.type == SDL_MOUSEBUTTONDOWN);
  } else if (event.type == SDL_MOUSEWHEEL) {
    controller_->scroll({event.wheel.x, -event.wheel.y});
  } else if (is_window_event(event, SDL_WINDOWEVENT_FOCUS_LOST)) {
    controller_->release_all();
  } else if (is_window_event(event, SDL_WINDOWEVENT_FOCUS_GAINED)) {
    send_clipboard();
  }
}

// Only while the window has the focus, so that what is copied for other programs in between stays here.
void UserInput::send_clipboard() {
  if (!controller_->status().clipboard || feed_.status().state != Status::State::kRunning) return;
  const Handle<char, SDL_free> copied(SDL_GetClipboardText());
  const std::string text = clipboard_text(copied ? copied.get() : "");
  if (text.empty() || text == shared_text_) return;
  shared_text_ = text;
  try {
    controller_->set_clipboard(text);
  } catch (const UsageError& error) {
    log_.warn("{}", error.what());
  }
}

void UserInput::update() {
  window_.set_needs_cursor(has_control());
  // The next connection may be to another clipboard.
  if (!has_control()) shared_text_.clear();
  if (std::optional<std::string> text = controller_ ? controller_->take_clipboard() : std::nullopt) {
    shared_text_ = std::move(*text);
    SDL_SetClipboardText(shared_text_.c_str());
  }
}

}  // namespace framewire::app
