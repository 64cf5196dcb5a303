#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <span>

#include "control/input_router.hpp"
#include "control/shared_clipboard.hpp"

namespace framewire {

// Injects a hub's input while the hub's picture is live. It has a thread of its own, so that input never
// waits for a grab.
//
// A capture that rests still counts as running, but has no mapping and would not notice a lock. Input then
// wakes the capture, and waits in the hub's bounded queue for the first picture.
class DesktopControl {
 public:
  // Input that has waited this long is dropped, since its user no longer expects it to act.
  static constexpr Duration kMappingTimeout = 5s;

  // Called on this class's thread with a name from DesktopInfo::monitors. It may throw Error.
  using PickMonitor = std::function<void(const std::string& name)>;

  DesktopControl(std::shared_ptr<Hub> hub, bool with_clipboard, Log log,
                 Duration mapping_timeout = kMappingTimeout);
  DesktopControl(const DesktopControl&) = delete;
  DesktopControl& operator=(const DesktopControl&) = delete;
  // Releases all that is held, unless the desktop does not answer.
  ~DesktopControl();

  // The capture thread sets the makers when a source has opened. It sets the mapping before each picture, and
  // clears the mapping when it rests.
  void set_injector_maker(MakeInjector make);
  void set_clipboard_maker(MakeClipboard make);
  void set_monitor_picker(PickMonitor pick);
  void set_mapping(const std::optional<PictureMapping>& mapping);
  // Another monitor or window is about to be captured, so the injector of the last one must not be used.
  void forget_target();

 private:
  void run();
  void inject_all(std::span<const Input> inputs);
  bool lacks_only_mapping() const;
  // Returns false if the mapping came too late, or if a pause or the end came first.
  bool await_mapping();
  void drop(std::span<const Input> inputs);
  void reach_marks(std::span<const Input> inputs);
  // These two inject the first of the inputs, and return false if it was refused.
  bool inject(std::span<const Input> inputs);
  bool route(std::span<const Input> inputs, const PictureMapping& mapping);
  void pick_monitor(int index);
  bool is_out_of_time() const { return Clock::now() >= finish_by_.load(); }
  void check_held();
  void check_block();
  // Nothing unless the picture is live.
  std::optional<PictureMapping> live_mapping() const;
  void drop_outdated_router();
  void open_router();

  std::shared_ptr<Hub> hub_;
  Log log_;
  Duration mapping_timeout_;
  mutable std::mutex mutex_;  // for the next four
  MakeInjector make_injector_;
  PickMonitor pick_monitor_;
  std::optional<PictureMapping> mapping_;
  std::stop_source mapping_came_;  // ends the wait in await_mapping()
  std::atomic<bool> has_new_target_ = false;
  std::atomic<TimePoint> finish_by_ = kNever;  // input that is left then is dropped

  std::optional<SharedClipboard> clipboard_;
  std::optional<InputRouter> router_;
  bool has_paste_failed_ = false;  // so the key that follows would paste the desktop's old text
  bool is_blocked_ = false;
  std::string last_problem_;
  std::stop_source finish_;
  std::stop_source give_up_;
  std::future<void> thread_;
};

}  // namespace framewire
