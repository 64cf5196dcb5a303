#include "platform/linux/portal/ei_devices.hpp"

#include <fcntl.h>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "os/posix/waiter.hpp"
#include "platform/linux/common/key_codes.hpp"
#include "platform/linux/common/xkb_keyboard.hpp"
#include "platform/linux/portal/libei.hpp"

namespace framewire::portal {
namespace {

// The compositor announces its devices a moment after we connect, and anew when monitors or layouts change.
constexpr Duration kDeviceTimeout = 2s;

// A thread of its own reads the compositor's events, which also come while nobody has control. Only the
// compositor can change the layout, so a symbol that the layout lacks is not typed.
class EiDevices final : public Devices, private XkbKeyboard {
 public:
  explicit EiDevices(const Descriptor& socket) : context_(api_.new_sender(nullptr), api_.unref) {
    if (!context_) throw std::bad_alloc();
    api_.log_set_handler(context_.get(), [](ei::Context*, int, const char*, void*) {});
    api_.configure_name(context_.get(), "framewire");
    if (api_.setup_backend_fd(context_.get(), fcntl(socket.get(), F_DUPFD_CLOEXEC, 0)) != 0) {
      throw lost("libei cannot connect to the compositor");
    }
    thread_ = std::jthread(std::bind_front(&EiDevices::read_events, this));
  }

  void move_pointer(const GrantedStream& stream, Point pixel, Size pixels) override {
    std::unique_lock lock(mutex_);
    ei::Device* const pointer = await_device(lock, "pointer for the shared monitor", [&](ei::Device* device) {
      return api_.device_has_capability(device, ei::Capability::kAbsolutePointer) &&
             region_of(device, stream.mapping_id);
    });
    ei::Region* const region = region_of(pointer, stream.mapping_id);
    // The point lies a little way into the pixel, so that no rounding takes it out.
    const auto logical = [](std::uint32_t origin, std::uint32_t side, int position_px, int side_px) {
      return origin + (position_px + 0.25) * side / side_px;
    };
    api_.device_pointer_motion_absolute(
        pointer, logical(api_.region_get_x(region), api_.region_get_width(region), pixel.x, pixels.width),
        logical(api_.region_get_y(region), api_.region_get_height(region), pixel.y, pixels.height));
    end_frame(pointer);
  }

  void move_pointer_by(Point distance) override {
    std::unique_lock lock(mutex_);
    ei::Device* const pointer = await_device(lock, "mouse", ei::Capability::kPointer);
    api_.device_pointer_motion(pointer, distance.x, distance.y);
    end_frame(pointer);
  }

  void set_button(MouseButton button, bool down) override {
    std::unique_lock lock(mutex_);
    ei::Device* const pointer = await_device(lock, "buttons", ei::Capability::kButton);
    api_.device_button_button(pointer, evdev_code_of(button), down);
    end_frame(pointer);
  }

  void scroll(Point notches) override {
    std::unique_lock lock(mutex_);
    ei::Device* const pointer = await_device(lock, "wheel", ei::Capability::kScroll);
    api_.device_scroll_discrete(pointer, notches.x * ei::kScrollUnitsPerNotch,
                                notches.y * ei::kScrollUnitsPerNotch);
    end_frame(pointer);
  }

  void press_key(Key key) override {
    const std::unique_lock lock = lock_with_keyboard();
    press(key);
  }

  void repeat_key(Key key) override { press_key(key); }

  void release_key(Key key) override {
    const std::unique_lock lock = lock_with_keyboard();
    release(key);
  }

  bool gives_keysym(Key key) override {
    const std::unique_lock lock = lock_with_keyboard();
    return XkbKeyboard::gives_keysym(key);
  }

  bool can_type(std::uint32_t keysym) override {
    const std::unique_lock lock = lock_with_keyboard();
    return chord_of({.keysym = keysym}, {}).has_value();
  }

  void set_lock(LockState state) override {
    const std::unique_lock lock = lock_with_keyboard();
    XkbKeyboard::set_lock(state);
  }

 private:
  template <typename T>
  using Owned = std::unique_ptr<T, T* (*)(T*)>;

  std::unique_lock<std::mutex> lock_with_keyboard() {
    std::unique_lock lock(mutex_);
    keyboard_ = await_device(lock, "keyboard", ei::Capability::kKeyboard);
    if (!state_) throw Error("the keyboard's layout cannot be read");
    return lock;
  }

  xkb_state* current_state() override { return state_.get(); }

  void send(xkb_keycode_t keycode, bool down) override {
    api_.device_keyboard_key(keyboard_, keycode - kEvdevOffset, down);
    end_frame(keyboard_);
    xkb_state_update_key(state_.get(), keycode, down ? XKB_KEY_DOWN : XKB_KEY_UP);
  }

  void end_frame(ei::Device* device) { api_.device_frame(device, api_.now(context_.get())); }

  ei::Region* region_of(ei::Device* device, const std::string& mapping_id) const {
    for (std::size_t index = 0; ei::Region* const region = api_.device_get_region(device, index); ++index) {
      const char* const id = api_.region_get_mapping_id(region);
      if (id && id == mapping_id) return region;
    }
    return nullptr;
  }

  ei::Device* await_device(std::unique_lock<std::mutex>& lock, const char* name, ei::Capability capability) {
    return await_device(lock, name,
                        [&](ei::Device* device) { return api_.device_has_capability(device, capability); });
  }

  ei::Device* await_device(std::unique_lock<std::mutex>& lock, const char* name,
                           const std::function<bool(ei::Device*)>& suits) {
    const auto find = [&] { return std::ranges::find_if(resumed_, suits, &Owned<ei::Device>::get); };
    changed_.wait_for(lock, kDeviceTimeout, [&] { return is_disconnected_ || find() != resumed_.end(); });
    if (is_disconnected_) throw lost("the compositor takes no more input");
    const auto found = find();
    if (found == resumed_.end()) throw Error(std::string("the compositor offers no ") + name);
    return found->get();
  }

  void read_events(const std::stop_token& stop) {
    const int descriptor = api_.get_fd(context_.get());
    try {
      const Waiter waiter(stop);
      while (waiter.wait(kNever, descriptor) && handle_events()) continue;
    } catch (const Error&) {
      // The next input reports the disconnection.
    }
    const std::scoped_lock lock(mutex_);
    is_disconnected_ = true;
    changed_.notify_all();
  }

  // Returns false once the compositor has disconnected.
  bool handle_events() {
    const std::scoped_lock lock(mutex_);
    api_.dispatch(context_.get());
    while (const Owned<ei::Event> event{api_.get_event(context_.get()), api_.event_unref}) {
      switch (api_.event_get_type(event.get())) {
        case ei::EventType::kDisconnect:
          return false;
        case ei::EventType::kSeatAdded:
          api_.seat_bind_capabilities(api_.event_get_seat(event.get()), ei::Capability::kPointer,
                                      ei::Capability::kAbsolutePointer, ei::Capability::kButton,
                                      ei::Capability::kScroll, ei::Capability::kKeyboard, nullptr);
          break;
        case ei::EventType::kDeviceResumed:
          resume(api_.event_get_device(event.get()));
          break;
        case ei::EventType::kDevicePaused:
        case ei::EventType::kDeviceRemoved:
          std::erase_if(resumed_,
                        [&](const auto& each) { return each.get() == api_.event_get_device(event.get()); });
          break;
        case ei::EventType::kKeyboardModifiers:
          follow_locks(event.get());
          break;
      }
    }
    changed_.notify_all();
    return true;
  }

  void resume(ei::Device* device) {
    resumed_.emplace_back(api_.device_ref(device), api_.device_unref);
    api_.device_start_emulating(device, ++sequence_);
    if (api_.device_has_capability(device, ei::Capability::kKeyboard)) {
      use_keymap(api_.device_keyboard_get_keymap(device));
    }
  }

  // Without a keymap from the compositor, XKB's default is the best guess.
  void use_keymap(ei::Keymap* given) {
    std::string text(given ? api_.keymap_get_size(given) : 0, '\0');
    const bool has_text = given && pread(api_.keymap_get_fd(given), text.data(), text.size(), 0) > 0;
    const XkbKeymap keymap(
        has_text ? xkb_keymap_new_from_string(xkb_.get(), text.c_str(), XKB_KEYMAP_FORMAT_TEXT_V1,
                                              XKB_KEYMAP_COMPILE_NO_FLAGS)
                 : xkb_keymap_new_from_names(xkb_.get(), nullptr, XKB_KEYMAP_COMPILE_NO_FLAGS));
    state_.reset(keymap ? xkb_state_new(keymap.get()) : nullptr);
  }

  // What the compositor says of held modifiers lags behind our own keys, so only its locks and layout count.
  void follow_locks(ei::Event* event) {
    if (!state_) return;
    xkb_state_update_mask(state_.get(), xkb_state_serialize_mods(state_.get(), XKB_STATE_MODS_DEPRESSED), 0,
                          api_.event_keyboard_get_xkb_mods_locked(event), 0, 0,
                          api_.event_keyboard_get_xkb_group(event));
  }

  ei::Api api_;
  XkbContext xkb_ = make_xkb_context();
  std::mutex mutex_;  // for all below but the thread, since libei is not thread-safe
  std::condition_variable changed_;
  Owned<ei::Context> context_;
  std::vector<Owned<ei::Device>> resumed_;
  ei::Device* keyboard_ = nullptr;  // during set_key()
  XkbState state_;
  std::uint32_t sequence_ = 0;
  bool is_disconnected_ = false;
  std::jthread thread_;
};

}  // namespace

bool is_libei_installed() {
  try {
    const ei::Api installed;
    return true;
  } catch (const SourceFailure&) {
    return false;
  }
}

std::unique_ptr<Devices> make_ei_devices(const Descriptor& socket) {
  return std::make_unique<EiDevices>(socket);
}

}  // namespace framewire::portal
