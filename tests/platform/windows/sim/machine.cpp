#include "platform/windows/sim/machine.hpp"

#include <algorithm>
#include <cstdio>

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

Machine* the_machine = nullptr;

}  // namespace

Machine& machine() { return *the_machine; }

void breach(const std::string& what) {
  const auto lock = machine().lock();
  std::fprintf(stderr, "BREACH: %s\n", what.c_str());
  machine().broken_rules.push_back(what);
}

Machine::Machine(std::vector<Monitor> its_monitors, Quirks its_quirks)
    : monitors(std::move(its_monitors)), quirks(its_quirks) {
  the_machine = this;
  Image black(size());
  fill_pixels(black.view(), 0);
  plug(monitors, black.view());
  for (const auto hook : {hook_desktop, hook_direct3d, hook_dispatcher, hook_dxgi, hook_process, hook_wgc})
    hook(hooks_);
}

Machine::~Machine() { the_machine = nullptr; }

Rect Machine::bounds() const {
  const auto held = lock();
  Rect all;
  for (const Monitor& monitor : monitors) all = bounding(all, monitor.area);
  return all;
}

Size Machine::size() const { return bounds().size(); }

const Monitor* Machine::find(HMONITOR handle) const {
  const auto found = std::ranges::find(monitors, handle, handle_of);
  return found != monitors.end() ? &*found : nullptr;
}

void Machine::change(const std::function<void(Machine&)>& edit) {
  const auto held = lock();
  edit(*this);
  changed.notify_all();
}

void Machine::show(ImageView picture, const Region& region, const std::vector<Move>& moves) {
  const auto held = lock();
  copy_pixels(picture, desktop.view());
  ++refreshes;
  for (Watch* watch : watches) {
    if (watch->window) continue;
    const Point offset = bounds().origin() - watch->area.origin();
    watch->dirty |= region.translated(offset) & rect_of(watch->area.size());
    for (const Move& move : moves) watch->moves.push_back({move.from + offset, translated(move.to, offset)});
  }
  changed.notify_all();
}

void Machine::show_window(HWND window, ImageView picture, const Region& region) {
  const auto held = lock();
  windows[window] = copy_of(picture);
  ++refreshes;
  for (Watch* watch : watches) {
    if (watch->window == window) watch->dirty |= region;
  }
  changed.notify_all();
}

void Machine::move_pointer(std::optional<Point> corner, std::optional<PointerShape> shape) {
  const auto held = lock();
  const std::optional<Point> before = std::exchange(pointer, corner);
  if (shape) pointer_shape = *shape;
  const Size extent{static_cast<int>(pointer_shape.info.Width), static_cast<int>(pointer_shape.info.Width)};
  const auto is_on = [&](std::optional<Point> point, const Watch& watch) {
    return point && !intersection(rect_at(*point, extent), watch.area).empty();
  };
  for (Watch* watch : watches) {
    watch->pointer_moved |= is_on(before, *watch) || is_on(pointer, *watch);
    watch->pointer_reshaped |= shape && is_on(pointer, *watch);
  }
  changed.notify_all();
}

void Machine::plug(std::vector<Monitor> new_monitors, ImageView picture) {
  const auto held = lock();
  monitors = std::move(new_monitors);
  for (int place = 1; Monitor & monitor : monitors) {
    if (monitor.number == 0) monitor.number = place;
    if (monitor.hardware == 0) monitor.hardware = monitor.number;
    ++place;
  }
  desktop = copy_of(picture);
  ++layout;
  for (Watch* watch : watches) {
    // A capture item goes on with whatever monitor is now in its place.
    const auto there = std::ranges::find(monitors, watch->area, &Monitor::area);
    const bool swapped = there != monitors.end() && watch->duplicated && there->hardware != watch->hardware;
    watch->lost |= !watch->window && (there == monitors.end() || swapped);
  }
  changed.notify_all();
}

void Machine::lose_access() {
  const auto held = lock();
  for (Watch* watch : watches) watch->lost = true;
  changed.notify_all();
}

void Machine::set_lock(Lock now) {
  const auto held = lock();
  const bool was_secure = is_on_secure_desktop();
  screen_lock = now;
  for (Watch* watch : watches) watch->lost |= watch->duplicated && is_on_secure_desktop() != was_secure;
  changed.notify_all();
}

void Machine::hang(const std::string& call, bool hangs) {
  change([&](Machine& /*self*/) { hangs_[call] = hangs; });
}

void Machine::wait_while_hung(const std::string& call) {
  auto held = lock();
  if (hangs_[call]) ++calls_["a hung " + call];
  changed.wait(held, [&] { return !hangs_[call]; });
}

void Machine::remove_devices(HRESULT reason) {
  const auto held = lock();
  removals.push_back(reason);
  changed.notify_all();
}

void Machine::fail(const std::string& call, HRESULT result, int times) {
  const auto held = lock();
  faults_[call] = {result, times};
  changed.notify_all();
}

HRESULT Machine::enter(const std::string& call) {
  const auto held = lock();
  ++calls_[call];
  auto& [result, times] = faults_[call];
  if (times == 0) return S_OK;
  --times;
  return result;
}

int Machine::calls(const std::string& call) const {
  const auto held = lock();
  return calls_.contains(call) ? calls_.at(call) : 0;
}

std::vector<std::string> Machine::breaches() const {
  const auto held = lock();
  return broken_rules;
}

}  // namespace framewire::sim
