#include "capture/capture_thread.hpp"

#include <future>
#include <mutex>
#include <thread>

#include "base/explanation.hpp"
#include "base/text.hpp"
#include "capture/backend_choice.hpp"
#include "capture/pacer.hpp"
#include "capture/status_publisher.hpp"
#include "capture/supervisor.hpp"
#include "capture/target_identity.hpp"
#include "control/desktop_control.hpp"
#include "feed/pipeline.hpp"
#include "listen/sound_capture.hpp"
#include "lock/lock_watch.hpp"
#include "os/abandonable.hpp"

namespace framewire {
namespace {

// An unwatched capture goes on for this long before it rests. That covers the moment between making a capture
// and its first reader, and between one viewer and the next.
constexpr Duration kLinger = 500ms;
// Even for a consumer that has stalled, a pause or the end of a share is noticed within this time.
constexpr Duration kLongestHold = 1s;
// Windows can end any other kind of wait this much too late.
constexpr Duration kLongestPlainSleep = 17ms;
constexpr Duration kMonitorListInterval = 3s;

bool is_any_monitor(const CaptureOptions& options) { return lowercase(options.monitor) == "any"; }

// The backends know only monitors that are settled on.
CaptureOptions with_first_monitor(CaptureOptions options) {
  if (is_any_monitor(options)) options.monitor.clear();
  return options;
}

// A text that the capture thread writes, and any thread reads.
class SharedText {
 public:
  void set(std::string text) {
    const std::scoped_lock lock(mutex_);
    text_ = std::move(text);
  }
  std::string get() const {
    const std::scoped_lock lock(mutex_);
    return text_;
  }

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

}  // namespace

// What the capture thread shares with other threads, beside the hub.
struct CaptureThread::Shared {
  Shared(const CaptureOptions& options, Hub& hub)
      : offload(Log(options.log), [&hub] { return hub.analysis_request(); }) {}

  SharedText target;
  Offload offload;
  std::optional<DesktopControl> control;
  std::optional<SoundCapture> sound;
};

namespace {

// Everything that lives on the capture thread.
class CaptureLoop {
 public:
  CaptureLoop(const Platform& platform, const CaptureOptions& options, BackendChoice choice, Hub& hub,
              CaptureThread::Shared& shared, CaptureThread::Start start, const std::stop_token& stop)
      : options_(options),
        shares_any_monitor_(start.shares_any_monitor),
        on_target_found_(std::move(start.on_target_found)),
        open_clipboard_(platform.open_clipboard),
        hub_(hub),
        target_(shared.target),
        control_(shared.control),
        sound_(shared.sound),
        stop_(stop),
        status_(hub, options.show_lock_screen),
        lock_watch_(platform.lock_detectors, *status_.screen_lock(), Log(options.log), stop),
        supervisor_(std::move(choice.candidates), std::move(choice.stand_in),
                    {options, Log(options.log), stop,
                     options.gpu == GpuUse::kAuto ? &shared.offload : nullptr, status_.screen_lock()},
                    timer_,
                    {.on_grab = [this](const Grab& grab) { take(grab); },
                     .on_info = [this](const SourceInfo& info) { set_info(info); },
                     .on_status = [this](const Status& status) { set_status(status); }}) {
    supervisor_.start();
  }

  // An earlier loop has ended before a later one runs, so only one at a time is woken.
  void run() {
    hub_.set_on_demand([this] { supervisor_.interrupt(); });
    const auto stop_waking = [](Hub* hub) { hub->set_on_demand({}); };
    const std::unique_ptr<Hub, decltype(stop_waking)> waking(&hub_);

    TimePoint watched = Clock::now();
    while (!stop_.stop_requested() && !supervisor_.ended()) {
      if (hub_.demand().status) {
        watched = Clock::now();
      } else if (Clock::now() > watched + kLinger && hub_.rest_if_unneeded()) {
        rest();
        continue;
      }
      const LookPace pace = wait_for_turn();
      if (const std::optional<LookNumbers> looks = hub_.pictures().wanted_looks()) {
        look(*looks, pace);
      } else {
        step();
      }
      if (pipeline_) pipeline_->follow_cursor_demand();
      look_for_new_monitors();
    }
  }

 private:
  // Returns kAtOnce if a look cannot wait for the turn. Only a plain sleep is precise, so that ends the wait.
  LookPace wait_for_turn() {
    const TimePoint allowed = pacer_.next_allowed();
    if (hub_.pictures().wait_for_look_at_once(allowed - kLongestPlainSleep, stop_)) return LookPace::kAtOnce;
    if (Clock::now() < allowed) sleep_until(allowed, stop_);
    return LookPace::kInTurn;
  }

  void look(LookNumbers looks, LookPace pace) {
    if (pace == LookPace::kInTurn) pacer_.count_frame(Clock::now());
    is_looking_ = true;
    if (supervisor_.catch_up()) hub_.pictures().finish_looks(looks);
    is_looking_ = false;
  }

  void step() {
    if (!hub_.hold_back(grab_duration_, Clock::now() + kLongestHold, stop_)) return supervisor_.step();
    if (hub_.pictures().wanted_looks()) return;
    supervisor_.step(from_seconds(1 / hub_.fps()));
    hub_.confirm_newest();
  }

  void rest() {
    pipeline_.reset();
    if (control_) control_->set_mapping(std::nullopt);
    supervisor_.suspend();
    if (!options_.waits_for_window || options_.window.empty()) {
      hub_.wait_for_demand(stop_);
      return;
    }
    do {
      supervisor_.look_at_window();
    } while (!hub_.wait_for_demand(stop_, Clock::now() + TargetIdentity::kWindowLookInterval) &&
             !stop_.stop_requested());
  }

  void take(const Grab& grab) {
    if (!is_looking_) pacer_.count_frame(Clock::now());
    if (!pipeline_) pipeline_.emplace(options_.cursor, hub_);
    const Size unscaled = grab.unscaled_size.value_or(grab.pixels.size);
    const Size scaled = output_size(unscaled, options_);
    if (control_) {
      const bool shows_locker = options_.show_lock_screen && !options_.region;
      control_->set_mapping(PictureMapping{supervisor_.backend().picture_origin(options_), unscaled, scaled,
                                           shows_locker ? status_.screen_lock() : nullptr,
                                           shares_any_monitor_});
    }
    pipeline_->push(grab, scaled);
    // A grab's time can be when the OS presented it, which is long ago after holding back.
    grab_duration_ = std::min(Clock::now() - grab.time, from_seconds(1 / hub_.fps()));
  }

  void set_info(const SourceInfo& info) {
    if (wants_sound_of_window(options_) && !supervisor_.backend().window_process()) {
      throw unknown_window_process();
    }
    take_over();
    set_rate(info.refresh_hz);
    if (control_) prepare_control(supervisor_.backend());
    publish_target();
  }

  void prepare_control(Backend& backend) {
    // A later loop would release what this process's own viewers hold.
    if (!on_target_found_ && !std::exchange(has_released_leftovers_, true))
      backend.release_leftover_input(stop_);
    control_->set_injector_maker(backend.injector_maker());
    const MakeClipboard of_backend = backend.clipboard_maker();
    control_->set_clipboard_maker(of_backend ? of_backend : open_clipboard_);
    publish_monitors();
  }

  void publish_monitors() {
    Backend& backend = supervisor_.backend();
    DesktopInfo desktop{.takes_relative_pointer = backend.tells_pointer_place() || shares_any_monitor_ ||
                                                  lowercase(options_.monitor) == "all" ||
                                                  backend.monitors().size() == 1};
    if (shares_any_monitor_) {
      const Point corner = backend.picture_origin(options_).corner;
      for (const MonitorInfo& monitor : backend.monitors()) {
        if (monitor.area.origin() == corner)
          desktop.shown_monitor = static_cast<int>(desktop.monitors.size());
        desktop.monitors.push_back(monitor.name);
      }
    }
    hub_.input().set_desktop(std::move(desktop));
    monitors_listed_at_ = Clock::now();
  }

  // A monitor that is plugged in beside the shown one disturbs no source.
  void look_for_new_monitors() try {
    if (control_ && shares_any_monitor_ && pipeline_ && hub_.state() == Status::State::kRunning &&
        Clock::now() >= monitors_listed_at_ + kMonitorListInterval) {
      publish_monitors();
    }
  } catch (const SourceFailure&) {
    // The source meets the same trouble, and the supervisor deals with that.
    monitors_listed_at_ = Clock::now();
  }

  void take_over() {
    if (std::exchange(has_taken_over_, true)) return;
    if (on_target_found_) on_target_found_();
    set_rate(0);
  }

  void set_status(const Status& status) {
    // These pauses come before the target is looked for, so its name may be wrong.
    const bool is_blind = status.code == ErrorCode::kScreenLocked || status.code == ErrorCode::kDisplaySilent;
    if (is_blind && on_target_found_ && !has_taken_over_) throw Error(status.code, status.reason);
    take_over();
    publish_target();  // A minimised window is known, although no source opens.
    status_.set_status(status);
  }

  void publish_target() {
    const std::string target = supervisor_.target();
    if (!target.empty()) target_.set(options_.region ? "a region of " + target : target);
    if (sound_) sound_->set_window_process(supervisor_.backend().window_process());
  }

  void set_rate(double refresh_hz) {
    const double fps = frame_rate(options_, refresh_hz);
    pacer_.set_fps(fps);
    hub_.set_fps(fps);
  }

  CaptureOptions options_;
  bool shares_any_monitor_;
  std::function<void()> on_target_found_;
  bool has_taken_over_ = false;
  bool has_released_leftovers_ = false;
  TimePoint monitors_listed_at_{};
  MakeClipboard open_clipboard_;
  Hub& hub_;
  SharedText& target_;
  std::optional<DesktopControl>& control_;
  std::optional<SoundCapture>& sound_;
  std::stop_token stop_;
  StatusPublisher status_;
  LockWatch lock_watch_;
  Timer timer_;
  Pacer pacer_;
  bool is_looking_ = false;  // so a grab takes no turn of its own
  Duration grab_duration_{};
  Supervisor supervisor_;
  std::optional<Pipeline> pipeline_;
};

void run_capture(const std::stop_token& stop, const Platform& platform, const CaptureOptions& options,
                 Hub& hub, CaptureThread::Shared& shared, const CaptureThread::Start& start,
                 std::promise<void> started) {
  std::optional<CaptureLoop> loop;
  try {
    loop.emplace(platform, options, choose_with_stand_in(platform, options), hub, shared, start, stop);
  } catch (...) {
    return started.set_exception(std::current_exception());
  }
  started.set_value();
  try {
    loop->run();
  } catch (const std::exception& error) {
    hub.set_status({.state = Status::State::kEnded,
                    .backend = hub.status().backend,
                    .reason = explanation_of(error),
                    .code = ErrorCode::kOther});
  }
}

}  // namespace

CaptureThread::CaptureThread(const Platform& platform, const CaptureOptions& options,
                             const std::shared_ptr<Hub>& hub, const std::stop_token& cancel)
    : platform_(platform), hub_(hub), options_(options), shared_(std::make_unique<Shared>(options, *hub)) {
  validate(options);
  hub->pictures().expect_looks();
  // Sound starts first, so that a wrong device name is found before a desktop asks the user what to share.
  if (options.sound || options.microphone || !options.sound_of.empty()) {
    shared_->sound.emplace(options, platform.connect_to_sound, *hub, cancel);
  }
  if (options.control) {
    shared_->control.emplace(hub, options.clipboard, Log(options.log));
    shared_->control->set_monitor_picker(std::bind_front(&CaptureThread::pick_monitor, this));
  }
  const std::scoped_lock lock(share_mutex_);
  shares_any_monitor_ = is_any_monitor(options);
  thread_ = start(with_first_monitor(options), {.shares_any_monitor = shares_any_monitor_}, cancel);
}

void CaptureThread::share(const std::string& monitor, const std::string& window,
                          const std::stop_token& cancel) {
  const std::scoped_lock lock(share_mutex_);
  CaptureOptions options = options_;
  options.monitor = monitor;
  options.window = window;
  options.region.reset();
  share_locked(with_first_monitor(options), is_any_monitor(options), cancel);
}

// The host may have narrowed the share since the viewer saw the list.
void CaptureThread::pick_monitor(const std::string& name) {
  const std::scoped_lock lock(share_mutex_);
  if (!shares_any_monitor_ || end_of_picking_.stop_requested()) return;
  CaptureOptions options = options_;
  options.monitor = name;
  share_locked(options, /*shares_any_monitor=*/true, end_of_picking_.get_token());
}

// The new target is opened before the old one is given up, so that a wrong name changes nothing.
void CaptureThread::share_locked(const CaptureOptions& options, bool shares_any_monitor,
                                 const std::stop_token& cancel) {
  if (const Status status = hub_->status(); status.state == Status::State::kEnded)
    throw Error(status.code, status.reason);
  const auto take_over = [&] {
    hand_over_to(options, cancel);
    shares_any_monitor_ = shares_any_monitor;
  };
  try {
    thread_ = start(options, {shares_any_monitor, take_over}, cancel);
  } catch (const std::exception& error) {
    // The failure may have come just after the old target was given up.
    if (!thread_.joinable())
      hub_->set_status({Status::State::kPaused, hub_->status().backend, error.what(), ErrorCode::kNoTarget});
    throw;
  }
}

// Runs on the new thread, while share() waits.
void CaptureThread::hand_over_to(const CaptureOptions& options, const std::stop_token& cancel) {
  thread_ = {};
  shared_->target.set("");
  if (shared_->control) shared_->control->forget_target();
  const bool has_other_sound = wants_sound_of_window(options) != wants_sound_of_window(options_);
  options_ = options;
  try {
    if (has_other_sound) shared_->sound.emplace(options, platform_.connect_to_sound, *hub_, cancel);
  } catch (const Error& error) {
    Log(options.log).warn("sound: {}", error.what());
    hub_->sound().set_status({.offered = true, .problem = error.what()});
  }
}

std::jthread CaptureThread::start(const CaptureOptions& options, Start how, const std::stop_token& cancel) {
  std::promise<void> started;
  std::future<void> outcome = started.get_future();
  std::jthread thread(run_capture, platform_, options, std::ref(*hub_), std::ref(*shared_), std::move(how),
                      std::move(started));
  std::stop_source thread_stop = thread.get_stop_source();
  {
    const std::stop_callback on_cancel(cancel, [&] { thread_stop.request_stop(); });
    outcome.wait();
  }
  // The thread shares the exception until it ends, so the thread is joined before the exception is passed on.
  try {
    outcome.get();
  } catch (...) {
    thread.join();
    throw;
  }
  if (thread_stop.stop_requested()) throw cancelled();
  return thread;
}

// The control thread outlives `thread_`, and must not replace it meanwhile.
CaptureThread::~CaptureThread() {
  end_of_picking_.request_stop();
  const std::scoped_lock lock(share_mutex_);
}

std::string CaptureThread::target() const { return shared_->target.get(); }

GpuStats CaptureThread::gpu_stats() const { return shared_->offload.stats(); }

}  // namespace framewire
