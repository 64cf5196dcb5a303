#pragma once

#include <memory>
#include <stop_token>
#include <string_view>

#include "framewire/control.hpp"

namespace framewire {

/// Clicks and types for a program, on a Capture with CaptureOptions::control or a Receiver that has control.
/// Unlike a Controller's, each method returns only when its input has landed on the desktop. Use an Observer
/// to wait for the result.
///
/// Points are in the pixels of the feed's frames. The first call waits for the feed's start, and for a host
/// who is being asked for control. Each method throws UsageError for a point outside the frames or a key that
/// does not exist, before any input is made. It throws Error with kNoControl, kInputRefused, kTimedOut, the
/// cause of the feed's pause or end, or kCancelled on a stop, and then releases all that is held. Use each
/// Actor from one thread at a time.
class Actor {
 public:
  explicit Actor(const Feed& feed);
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  /// Releases all that is held.
  ~Actor();

  void move(Point to, const std::stop_token& stop = {});
  /// `count` is 2 for a double click, and at most 3.
  void click(Point at, MouseButton button = MouseButton::kLeft, int count = 1,
             const std::stop_token& stop = {});
  /// It takes about 150 ms, since programs notice a drag only if the pointer is seen on its way.
  void drag(Point from, Point to, MouseButton button = MouseButton::kLeft, const std::stop_token& stop = {});
  /// Positive notches go right and down; at most 100 of each.
  void scroll(Point at, Point notches, const std::stop_token& stop = {});

  /// UTF-8 in any script, whatever the desktop's layout is. A line break is Enter.
  void type(std::string_view text, const std::stop_token& stop = {});
  /// One key or several together, such as "enter" or "ctrl+s". docs/acting.md lists the names.
  void press(std::string_view keys, const std::stop_token& stop = {});
  /// As press(), but the keys stay down until release(), as for a click with Shift.
  void hold(std::string_view keys, const std::stop_token& stop = {});
  /// Unlike the other methods, it does not wait, and so also works during a pause.
  void release(std::string_view keys);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire
