#pragma once

#include <optional>
#include <string>

#include "app/window/window.hpp"
#include "base/log.hpp"
#include "framewire/control.hpp"

struct SDL_KeyboardEvent;

namespace framewire::app {

// Acts on the viewer's own shortcuts. With control, it sends all other keys, the mouse and the clipboard to
// the server, and the shortcuts then need Ctrl, Alt and Shift.
class UserInput {
 public:
  struct Options {
    bool view_only = false;
    bool muted = false;
  };

  UserInput(Window& window, const Feed& feed, Options options, Log log);

  void handle(const SDL_Event& event);
  // Takes what the server has copied. Call it after each wait of the window.
  void update();

  bool has_control() const { return controller_ && controller_->status().offered; }
  bool is_muted() const { return muted_; }

 private:
  // Returns false if the key is none.
  bool handle_shortcut(const SDL_KeyboardEvent& key);
  void send(const SDL_Event& event);
  void send_clipboard();

  Window& window_;
  const Feed& feed_;
  Log log_;
  bool muted_;
  std::optional<Controller> controller_;
  std::string shared_text_;  // the last that went either way
};

}  // namespace framewire::app
