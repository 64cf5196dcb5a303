#include "control/desktop_control.hpp"

#include <utility>

#include "base/explanation.hpp"
#include "control/keys.hpp"
#include "feed/interest.hpp"

namespace framewire {
namespace {

// Held keys are checked against the focus sooner than a key begins to repeat.
constexpr Duration kHeldCheckInterval = 50ms;
// The desktop's own user can put a blocking window away at any time.
constexpr Duration kBlockCheckInterval = 500ms;
// At the end, the input that still waits has this long to be injected.
constexpr Duration kTimeToFinish = 250ms;
// A desktop that does not answer then has this long to take the releases.
constexpr Duration kTimeToRelease = 500ms;

}  // namespace

DesktopControl::DesktopControl(std::shared_ptr<Hub> hub, bool with_clipboard, Log log,
                               Duration mapping_timeout)
    : hub_(std::move(hub)), log_(std::move(log)), mapping_timeout_(mapping_timeout) {
  if (with_clipboard) clipboard_.emplace(*hub_, log_, give_up_.get_token());
  hub_->input().set_status({.offered = true, .clipboard = with_clipboard});
  hub_->input().set_desktop({.takes_relative_pointer = true});
  thread_ = std::async(std::launch::async, [this] { run(); });
}

DesktopControl::~DesktopControl() {
  finish_by_ = Clock::now() + kTimeToFinish;
  finish_.request_stop();
  thread_.wait_for(kTimeToFinish + kTimeToRelease);
  give_up_.request_stop();
  thread_.wait();
  hub_->input().set_status({});
}

void DesktopControl::set_injector_maker(MakeInjector make) {
  const std::scoped_lock lock(mutex_);
  make_injector_ = std::move(make);
}

void DesktopControl::set_clipboard_maker(MakeClipboard make) {
  if (clipboard_) clipboard_->set_maker(std::move(make));
}

void DesktopControl::set_monitor_picker(PickMonitor pick) {
  const std::scoped_lock lock(mutex_);
  pick_monitor_ = std::move(pick);
}

void DesktopControl::set_mapping(const std::optional<PictureMapping>& mapping) {
  const std::scoped_lock lock(mutex_);
  if (mapping && !mapping_) mapping_came_.request_stop();
  mapping_ = mapping;
}

void DesktopControl::forget_target() {
  const std::scoped_lock lock(mutex_);
  mapping_.reset();
  make_injector_ = {};
  has_new_target_ = true;
}

std::optional<PictureMapping> DesktopControl::live_mapping() const {
  if (hub_->state() != Status::State::kRunning) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  return mapping_;
}

void DesktopControl::run() {
  // More rounds follow the stop, for what a controller did just before the capture was destroyed.
  for (bool is_last_round = false; !is_last_round;) {
    is_last_round = finish_.stop_requested();
    const bool is_holding = router_ && router_->holds_anything();
    if (is_holding) hub_->input().note_action();
    const TimePoint deadline = is_holding    ? Clock::now() + kHeldCheckInterval
                               : is_blocked_ ? Clock::now() + kBlockCheckInterval
                                             : kNever;
    std::vector<Input> inputs;
    try {
      inputs = hub_->input().take(deadline, finish_.get_token());
      is_last_round = is_last_round && (inputs.empty() || is_out_of_time());
      inject_all(inputs);
      if (router_) router_->expect({});
      drop_outdated_router();
      check_held();
      check_block();
    } catch (const std::exception& error) {
      router_.reset();
      hub_->input().count_refusal();
      const std::string problem = explanation_of(error);
      if (problem != last_problem_ && !is_last_round) log_.warn("a viewer's input is lost: {}", problem);
      last_problem_ = problem;
    }
    // The injector keeps nothing back any more.
    reach_marks(inputs);
  }
  router_.reset();
}

void DesktopControl::inject_all(std::span<const Input> inputs) {
  if (router_) router_->expect(inputs);
  for (; !inputs.empty() && !is_out_of_time(); inputs = inputs.subspan(1)) {
    if (lacks_only_mapping()) {
      check_held();
      // The controller that gave the input may be gone before the capture has noticed it.
      const Interest interest(hub_, Need::kStatus);
      if (!await_mapping()) {
        drop(inputs);
        for (std::vector<Input> more; !(more = hub_->input().take()).empty();) drop(more);
        return;
      }
    }
    if (!inject(inputs)) hub_->input().count_refusal();
  }
  if (!inputs.empty()) drop(inputs);
}

bool DesktopControl::lacks_only_mapping() const {
  if (hub_->state() != Status::State::kRunning) return false;
  const std::scoped_lock lock(mutex_);
  return !mapping_;
}

// The wait needs no timer, since a capture that is watched soon gives either a picture or a pause.
bool DesktopControl::await_mapping() {
  const TimePoint deadline = Clock::now() + mapping_timeout_;
  std::stop_source end_of_wait;
  {
    const std::scoped_lock lock(mutex_);
    mapping_came_ = end_of_wait;
    if (mapping_) end_of_wait.request_stop();
  }
  const std::stop_callback on_finish(finish_.get_token(), [&] { end_of_wait.request_stop(); });
  Status status = hub_->status();
  while (status.state == Status::State::kRunning && !end_of_wait.stop_requested()) {
    status = hub_->wait_for_status(status, end_of_wait.get_token());
  }
  return status.state == Status::State::kRunning && live_mapping() && Clock::now() < deadline;
}

// The clipboard must still learn which modifiers are down.
void DesktopControl::drop(std::span<const Input> inputs) {
  hub_->input().count_refusal();
  reach_marks(inputs);
  if (!clipboard_) return;
  for (const Input& input : inputs) clipboard_->note_input(input);
}

void DesktopControl::reach_marks(std::span<const Input> inputs) {
  for (const Input& input : inputs) {
    if (const auto* mark = std::get_if<MarkInput>(&input)) hub_->input().reach(*mark);
  }
}

bool DesktopControl::inject(std::span<const Input> inputs) {
  const Input& input = inputs.front();
  if (std::holds_alternative<MarkInput>(input)) return true;
  if (clipboard_) clipboard_->note_input(input);
  const std::optional<PictureMapping> mapping = live_mapping();
  if (!mapping) {
    check_held();
    return is_release(input);
  }
  if (is_action(input)) hub_->input().note_action();
  if (const auto* monitor = std::get_if<MonitorInput>(&input)) {
    pick_monitor(monitor->index);
    return true;
  }
  if (const auto* copied = std::get_if<ClipboardInput>(&input)) {
    has_paste_failed_ = clipboard_ && !clipboard_->paste(*copied) && copied->copied_at;
    return !has_paste_failed_;
  }
  const auto* key = std::get_if<KeyInput>(&input);
  if (key && key->down && !is_modifier(key->key) && std::exchange(has_paste_failed_, false)) return false;
  return route(inputs, *mapping);
}

bool DesktopControl::route(std::span<const Input> inputs, const PictureMapping& mapping) {
  drop_outdated_router();
  try {
    if (router_) return router_->route(inputs.front(), mapping);
  } catch (const Error&) {
    // The desktop may have been restarted, or its monitors changed, since the last input.
  }
  open_router();
  router_->expect(inputs);
  const bool is_taken = router_->route(inputs.front(), mapping);
  last_problem_.clear();
  return is_taken;
}

void DesktopControl::pick_monitor(int index) {
  const DesktopInfo desktop = hub_->input().desktop();
  if (index < 0 || index >= std::ssize(desktop.monitors) || index == desktop.shown_monitor) return;
  std::unique_lock lock(mutex_);
  const PickMonitor pick = pick_monitor_;
  lock.unlock();
  if (pick) pick(desktop.monitors[index]);
}

void DesktopControl::drop_outdated_router() {
  if (has_new_target_.exchange(false)) router_.reset();
}

void DesktopControl::open_router() {
  router_.reset();
  std::unique_lock lock(mutex_);
  const MakeInjector make = make_injector_;
  lock.unlock();
  if (!make) throw Error("this backend takes no input");
  router_.emplace(make(give_up_.get_token()));
}

void DesktopControl::check_block() {
  const bool is_blocked = router_ && router_->is_blocked();
  if (is_blocked) hub_->input().count_refusal();
  if (is_blocked == std::exchange(is_blocked_, is_blocked)) return;
  hub_->input().set_blocked(is_blocked);
  if (!is_blocked) return;
  log_.warn(
      "viewers cannot type or click while a program that runs as administrator is in front: close it, or run "
      "framewire as administrator or as its service");
}

void DesktopControl::check_held() {
  if (!router_) return;
  const std::optional<PictureMapping> mapping = live_mapping();
  mapping ? router_->check_focus(*mapping) : router_->release_all();
}

}  // namespace framewire
