#pragma once

#include "control/keys.hpp"
#include "platform/linux/portal/grant.hpp"

namespace framewire::portal {

// One way to a session's keyboard and pointer, with no policy. One thread at a time uses it. Every method
// throws Error.
class Devices {
 public:
  virtual ~Devices() = default;

  // `pixel` lies in the stream's picture, which has the size `pixels`.
  virtual void move_pointer(const GrantedStream& stream, Point pixel, Size pixels) = 0;
  virtual void move_pointer_by(Point distance) = 0;
  virtual void set_button(MouseButton button, bool down) = 0;
  virtual void scroll(Point notches) = 0;
  // The keys come as they do for an Injector.
  virtual void press_key(Key key) = 0;
  virtual void repeat_key(Key key) = 0;
  virtual void release_key(Key key) = 0;
  virtual bool gives_keysym(Key /*key*/) { return false; }
  virtual bool can_type(std::uint32_t /*keysym*/) { return true; }
  virtual void set_lock(LockState /*state*/) {}
};

}  // namespace framewire::portal
