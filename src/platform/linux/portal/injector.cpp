#include "platform/linux/portal/injector.hpp"

#include <algorithm>

#include "image/geometry.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/portal/monitors.hpp"

namespace framewire::portal {
namespace {

class RemoteDesktop final : public Injector {
 public:
  RemoteDesktop(std::weak_ptr<const Control> control, const std::stop_token& stop)
      : control_(std::move(control)), monitors_(stop) {}

  void move_pointer(Point to) override {
    const auto control = open_control();
    const std::vector<Rect> areas = control->areas->get();
    const auto area = std::ranges::find_if(areas, [&](Rect each) {
      return contains(each, rect_at(to, {1, 1}));
    });
    is_pointer_on_monitor_ = area != areas.end();
    if (!is_pointer_on_monitor_) return;
    control->devices->move_pointer(control->streams.at(area - areas.begin()), to - area->origin(),
                                   area->size());
  }

  void move_pointer_by(Point distance) override {
    is_pointer_on_monitor_ = false;
    check_all_monitors_are_shared();
    open_control()->devices->move_pointer_by(distance);
    is_pointer_on_monitor_ = true;
  }

  void set_button(MouseButton button, bool down) override {
    if (is_pointer_on_monitor_ || !down) open_control()->devices->set_button(button, down);
  }

  void scroll(Point notches) override {
    if (is_pointer_on_monitor_) open_control()->devices->scroll(notches);
  }

  void prepare_for_key() override { check_all_monitors_are_shared(); }
  void press_key(Key key) override { open_control()->devices->press_key(key); }
  void repeat_key(Key key) override { open_control()->devices->repeat_key(key); }
  void release_key(Key key) override { open_control()->devices->release_key(key); }
  bool gives_keysym(Key key) override { return open_control()->devices->gives_keysym(key); }
  bool can_type(std::uint32_t keysym) override { return open_control()->devices->can_type(keysym); }
  void set_lock(LockState state) override { open_control()->devices->set_lock(state); }

 private:
  void check_all_monitors_are_shared() {
    if (monitors_.list().size() > open_control()->monitor_count) {
      throw Error(
          "a monitor that is not shared was plugged in, and input could go to a window there: unplug it, or "
          "share all monitors anew");
    }
  }

  std::shared_ptr<const Control> open_control() const {
    std::shared_ptr<const Control> control = control_.lock();
    if (!control) throw lost("the share has ended");
    return control;
  }

  std::weak_ptr<const Control> control_;
  Monitors monitors_;
  // If the last point lay in a gap between monitors, a click would land wherever the pointer was before.
  bool is_pointer_on_monitor_ = false;
};

}  // namespace

MakeInjector injector_maker(const std::weak_ptr<const Control>& control) {
  return [control](const std::stop_token& stop) { return std::make_unique<RemoteDesktop>(control, stop); };
}

}  // namespace framewire::portal
