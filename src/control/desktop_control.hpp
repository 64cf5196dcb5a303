#pragma once

#include <future>
#include <mutex>

#include "control/input_router.hpp"
#include "control/shared_clipboard.hpp"

namespace framewire {

// Injects a hub's input while its picture is live. It has a thread of its own, so that input never waits for
// a grab.
class DesktopControl {
 public:
  DesktopControl(Hub& hub, bool with_clipboard, Log log);
  DesktopControl(const DesktopControl&) = delete;
  DesktopControl& operator=(const DesktopControl&) = delete;
  // Releases all that is held, unless the desktop does not answer.
  ~DesktopControl();

  // The capture thread calls these when a source has opened, before each picture, and when it rests.
  void set_injector_maker(MakeInjector make);
  void set_clipboard_maker(MakeClipboard make);
  void set_mapping(const std::optional<PictureMapping>& mapping);

 private:
  void run();
  void inject(const Input& input);
  void check_held();
  // Nothing unless the picture is live.
  std::optional<PictureMapping> live_mapping() const;
  void open_router();

  Hub& hub_;
  Log log_;
  mutable std::mutex mutex_;  // for the next two
  MakeInjector make_injector_;
  std::optional<PictureMapping> mapping_;

  std::optional<SharedClipboard> clipboard_;
  std::optional<InputRouter> router_;
  bool has_paste_failed_ = false;  // so the key that follows would paste the desktop's old text
  std::string last_problem_;
  std::stop_source finish_;
  std::stop_source give_up_;
  std::future<void> thread_;
};

}  // namespace framewire
