#include "bindings/c/border.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): framewire.h sets the name
struct fw_actor : framewire::Actor {
  using Actor::Actor;
};

namespace framewire::c {

static_assert(MouseButton{FW_LEFT} == MouseButton::kLeft && MouseButton{FW_FORWARD} == MouseButton::kForward);

extern "C" {

FW_API fw_code fw_open_actor(const fw_feed* feed, fw_actor** actor, fw_message* error) {
  return hand_out(actor, error, [&] { return std::make_unique<fw_actor>(*required(feed).feed); });
}

FW_API fw_code fw_move(fw_actor* actor, int32_t x, int32_t y, const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] { required(actor).move({x, y}, token_of(stop)); });
}

FW_API fw_code fw_click(fw_actor* actor, int32_t x, int32_t y, int32_t button, int32_t count,
                        const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] { required(actor).click({x, y}, MouseButton{button}, count, token_of(stop)); });
}

FW_API fw_code fw_drag(fw_actor* actor, int32_t x, int32_t y, int32_t to_x, int32_t to_y, int32_t button,
                       const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] {
    required(actor).drag({x, y}, {to_x, to_y}, MouseButton{button}, token_of(stop));
  });
}

FW_API fw_code fw_scroll(fw_actor* actor, int32_t x, int32_t y, int32_t notches_down, int32_t notches_right,
                         const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] {
    required(actor).scroll({x, y}, {notches_right, notches_down}, token_of(stop));
  });
}

FW_API fw_code fw_type(fw_actor* actor, const char* text, const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] { required(actor).type(&required(text), token_of(stop)); });
}

FW_API fw_code fw_press(fw_actor* actor, const char* keys, const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] { required(actor).press(&required(keys), token_of(stop)); });
}

FW_API fw_code fw_hold_keys(fw_actor* actor, const char* keys, const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] { required(actor).hold(&required(keys), token_of(stop)); });
}

FW_API fw_code fw_release_keys(fw_actor* actor, const char* keys, fw_message* error) {
  return guarded(error, [&] { required(actor).release(&required(keys)); });
}

FW_API void fw_close_actor(fw_actor* actor) { delete actor; }

}  // extern "C"
}  // namespace framewire::c
