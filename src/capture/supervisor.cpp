#include "capture/supervisor.hpp"

#include <algorithm>
#include <cassert>
#include <span>
#include <utility>

#include "base/explanation.hpp"

namespace framewire {
namespace {

using Kind = SourceFailure::Kind;
using State = Status::State;

// A probe waits long enough for a source to show that it fails at once, and briefly enough to pass for a
// hiccup in the picture.
constexpr Duration kProbeTimeout = 20ms;

// The waits are 0, 5, 10, 20, 40, 80, 80... ms, so all kMaxTries together take about half a second.
Duration back_off(int failed_tries) {
  return failed_tries <= 1 ? 0ms : 5ms * (1 << std::min(failed_tries - 2, 4));
}

// Runs the work, and returns its failure. Any other exception, such as a failed allocation, counts as a lost
// source, since reopening is the best answer.
template <typename Work>
std::optional<SourceFailure> attempt(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const SourceFailure& failure) {
    return SourceFailure(failure.kind(), failure.code(), printable(failure.what()));
  } catch (const std::exception& error) {
    return SourceFailure(Kind::kLost, printable(explanation_of(error)));
  }
}

}  // namespace

Supervisor::Supervisor(Backends backends, std::unique_ptr<Backend> stand_in, SourceRequest request,
                       Timer& timer, Callbacks callbacks)
    : stand_in_(std::move(stand_in)),
      request_(std::move(request)),
      timer_(timer),
      callbacks_(std::move(callbacks)) {
  assert(!backends.empty());
  for (auto& backend : backends) {
    Backend::Traits traits = backend->traits();
    candidates_.push_back({std::move(backend), std::move(traits)});
  }
}

void Supervisor::start() {
  starting_ = true;
  while (starting_ && !request_.stop.stop_requested()) step();
}

void Supervisor::step(Duration timeout) {
  with_source([&] { wait_for_grab(timeout); });
}

bool Supervisor::catch_up() {
  bool has_picture = false;
  const bool has_run = with_source([&] {
    has_picture = grabs_ > 0 || shows_stand_in_;
    if (!has_picture) return wait_for_grab(kFirstFrameDeadline);
    std::unique_lock lock(interrupt_mutex_);
    is_interrupted_ = false;
    lock.unlock();
    source_->catch_up([this](Grab& grab) { deliver(grab); });
    throw_if_locked();
  });
  return has_run && has_picture;
}

void Supervisor::interrupt() {
  const std::scoped_lock lock(interrupt_mutex_);
  waiting_source_ ? waiting_source_->interrupt() : void(is_interrupted_ = true);
}

bool Supervisor::with_source(const std::function<void()>& use_source) {
  bool has_run = false;
  const auto failure = attempt([&] {
    if (!watching_) watching_ = candidates_[current_].backend->begin_watching(request_.options);
    if (!source_ && is_paused_by_lock()) timer_.sleep_until(open_at_, request_.stop);
    throw_if_locked();
    if (current_ > 0 && timer_.now() >= probe_at_ && return_to_better_backend()) return;
    if (!source_) {
      timer_.sleep_until(open_at_, request_.stop);
      if (request_.stop.stop_requested()) return;
      throw_if_locked();
      if (candidates_[current_].traits.may_ask_user && status_.state == State::kRunning) {
        report(State::kPaused, "the screen share is starting again", ErrorCode::kOther);
      }
      adopt(current_, candidates_[current_].backend->open(request_));
    }
    use_source();
    check_rate();
    has_run = true;
  });
  if (failure && !request_.stop.stop_requested()) handle(*failure);
  return has_run;
}

void Supervisor::suspend() {
  bool kept = false;
  attempt([&] { kept = source_ && source_->suspend(); });
  if (!kept) source_.reset();
  watching_.reset();
  if (is_steady(grabs_)) candidates_[current_].short_lives = 0;
  grabs_ = 0;
  shows_stand_in_ = false;
  // A suspended capture will not notice when the pause ends, so it must not go on claiming one.
  if (status_.state == State::kPaused) report(State::kStarting, "");
}

void Supervisor::look_at_window() {
  attempt([&] { candidates_[current_].backend->look_at_window(request_); });
}

bool Supervisor::is_paused_by_lock() const {
  return !request_.options.show_lock_screen && request_.screen_lock && request_.screen_lock->is_locked();
}

void Supervisor::throw_if_locked() const {
  if (is_paused_by_lock()) throw screen_locked();
}

void Supervisor::adopt(std::size_t index, std::unique_ptr<Source> source) {
  current_ = index;
  source_ = std::move(source);
  grabs_ = 0;
  shows_stand_in_ = false;
  stand_in_at_ = timer_.now() + kFirstFrameDeadline;
  const SourceInfo info = source_->info();
  refresh_hz_ = info.refresh_hz;
  callbacks_.on_info(info);
}

void Supervisor::wait_for_grab(Duration timeout) {
  const TimePoint deadline =
      std::min({timer_.now() + timeout, stand_in_at_, current_ > 0 ? probe_at_ : kNever});
  if (std::optional<Grab> grab = next_unless_interrupted(deadline)) {
    deliver(*grab);
  } else if (timer_.now() >= stand_in_at_) {
    show_stand_in();
  }
}

std::optional<Grab> Supervisor::next_unless_interrupted(TimePoint deadline) {
  const auto stop_waiting = [](Supervisor* self) {
    const std::scoped_lock lock(self->interrupt_mutex_);
    self->waiting_source_ = nullptr;
  };
  const std::unique_ptr<Supervisor, decltype(stop_waiting)> waiting(this);
  std::unique_lock lock(interrupt_mutex_);
  waiting_source_ = source_.get();
  if (std::exchange(is_interrupted_, false)) deadline = timer_.now();
  lock.unlock();
  return source_->next(deadline);
}

// A source may follow a change of mode without being reopened.
void Supervisor::check_rate() {
  if (timer_.now() < check_rate_at_) return;
  check_rate_at_ = timer_.now() + kRateCheckInterval;
  const SourceInfo info = source_->info();
  if (std::exchange(refresh_hz_, info.refresh_hz) != info.refresh_hz) callbacks_.on_info(info);
}

void Supervisor::deliver(Grab& grab) {
  throw_if_locked();
  const bool first = grabs_ == 0;
  if (first) grab.damage = grab.pixels.bounds();
  callbacks_.on_grab(grab);
  grabs_ = std::min(grabs_ + 1, kSteadyGrabs);
  if (!first) return;

  Candidate& candidate = candidates_[current_];
  if (!candidate.problem.empty()) request_.log.info("{} works again", candidate.traits.name);
  candidate.problem.clear();
  starting_ = false;
  failed_tries_ = 0;
  steady_at_ = timer_.now() + kSteadyTime;
  stand_in_at_ = kNever;
  report(State::kRunning, problems(current_));
  drop_backends_of_other_targets();
}

void Supervisor::drop_backends_of_other_targets() {
  const Backend* const shown = candidates_[current_].backend.get();
  const bool is_private = candidates_[current_].traits.private_target;
  if (is_private) stand_in_.reset();
  const auto is_shown = [&](const Candidate& each) { return each.backend.get() == shown; };
  std::erase_if(candidates_, [&](const Candidate& each) {
    return !is_shown(each) && (is_private || each.traits.private_target);
  });
  current_ = static_cast<std::size_t>(std::ranges::find_if(candidates_, is_shown) - candidates_.begin());
}

// Shows one picture from the stand-in while the open source has given none. Desktop Duplication, for one, can
// stay silent until the screen changes.
void Supervisor::show_stand_in() {
  stand_in_at_ = kNever;
  starting_ = false;
  bool shown = false;
  const Backend::Traits& traits = candidates_[current_].traits;
  if (stand_in_ && !traits.prompt && !traits.private_target) {
    const auto failure = attempt([&] {
      const std::unique_ptr<Source> source = stand_in_->open(request_);
      std::optional<Grab> grab = source->next(timer_.now() + kFirstFrameDeadline);
      if (!grab) return;
      throw_if_locked();
      grab->damage = grab->pixels.bounds();
      callbacks_.on_grab(*grab);
      shown = true;
    });
    if (failure)
      request_.log.debug("no first picture from {}: {}", stand_in_->traits().name, failure->what());
  }
  if (shown) {
    shows_stand_in_ = true;
    report(State::kRunning, problems(current_));
  } else {
    // The source is open and may just be slow, so try the stand-in again rather than stay dark.
    if (stand_in_) stand_in_at_ = timer_.now() + kFirstFrameDeadline;
    report(State::kPaused, "waiting for the first picture", ErrorCode::kOther);
  }
}

bool Supervisor::return_to_better_backend() {
  for (std::size_t index = 0; index < current_; ++index) {
    // A backend whose sources are short-lived passes any probe, so it is left alone for a while, unless
    // nothing else works.
    const bool is_left_alone =
        timer_.now() < candidates_[index].no_probe_before && status_.state != State::kPaused;
    if (candidates_[index].refused || is_left_alone) continue;
    std::unique_ptr<Source> source;
    std::optional<Grab> grab;
    const auto failure = attempt([&] {
      source = candidates_[index].backend->open(request_);
      grab = source->next(timer_.now() + kProbeTimeout);
    });
    if (failure) {
      candidates_[index].refused = failure->kind() == Kind::kEnded;
      continue;
    }
    failed_tries_ = 0;
    adopt(index, std::move(source));
    if (grab) deliver(*grab);
    return true;
  }
  probe_at_ = timer_.now() + kProbeInterval;
  return false;
}

void Supervisor::handle(const SourceFailure& failure) {
  source_.reset();
  const int grabs = grabs_;
  grabs_ = 0;
  const std::string reason = failure.what();
  request_.log.debug("{}: {}", candidates_[current_].traits.name, reason);
  switch (failure.kind()) {
    case Kind::kLost:
      return retry(reason, grabs);
    case Kind::kUnavailable:
      return give_up_backend(reason);
    case Kind::kNoTarget:
      if (starting_) throw UsageError(failure.code(), reason);
      return pause(failure.code(), reason);
    case Kind::kPaused:
      return pause(failure.code(), reason);
    case Kind::kEnded:
      if (starting_) throw Error(failure.code(), reason);
      return report(State::kEnded, reason, failure.code());
  }
}

// Two counts lead away from a backend. Failed tries are sources that gave no picture, and a few in a row give
// the backend up. Short lives are sources that were lost soon after their first picture. Resizing and mode
// changes cause short lives too, so they lead to another backend only after a long run, and never to a pause.
void Supervisor::retry(const std::string& reason, int grabs) {
  if (++failed_tries_ >= kMaxTries) return give_up_backend(reason);
  const TimePoint now = timer_.now();
  open_at_ = now + back_off(failed_tries_);
  if (grabs == 0) return;

  Candidate& candidate = candidates_[current_];
  candidate.short_lives = is_steady(grabs) ? 0 : std::min(candidate.short_lives + 1, kMaxShortLives);
  open_at_ = now + back_off(candidate.short_lives);
  if (candidate.short_lives == kMaxShortLives && current_ + 1 < candidates_.size()) {
    candidate.no_probe_before = now + kUnsteadyProbeInterval;
    give_up_backend(reason);
  }
}

bool Supervisor::is_steady(int grabs) const {
  return grabs == kSteadyGrabs || (grabs > 0 && timer_.now() >= steady_at_);
}

void Supervisor::give_up_backend(const std::string& reason) {
  Candidate& failed = candidates_[current_];
  const bool is_new = failed.problem.empty();
  failed.problem = reason;
  failed_tries_ = 0;
  if (current_ + 1 < candidates_.size()) {
    ++current_;
    open_at_ = timer_.now();
    probe_at_ = open_at_ + kProbeInterval;
    // At the start, either the next backend works and the status says why, or the error lists every reason.
    if (is_new && !starting_) {
      request_.log.warn("{}: {}; trying {}", failed.traits.name, reason, candidates_[current_].traits.name);
    }
    return;
  }
  const std::string everything = candidates_.size() == 1 ? reason : problems(candidates_.size());
  if (starting_) throw Error(ErrorCode::kNoBackend, everything);
  pause(ErrorCode::kNoBackend, everything);
  current_ = static_cast<std::size_t>(std::ranges::find(candidates_, false, &Candidate::refused) -
                                      candidates_.begin());
}

void Supervisor::pause(ErrorCode code, const std::string& reason) {
  starting_ = false;
  failed_tries_ = 0;
  // No backend works now, so each backend gets a fresh chance after the pause, also one that kept failing
  // before.
  for (Candidate& candidate : candidates_) candidate.short_lives = 0;
  open_at_ = timer_.now() + kPausedRetry;
  report(State::kPaused, reason, code);
}

void Supervisor::report(State state, const std::string& reason, ErrorCode code) {
  Status status{state, candidates_[current_].traits.name, reason, code};
  status.is_stopped_by_user = code == ErrorCode::kShareEnded && candidates_[current_].traits.may_ask_user;
  if (status == status_) return;
  if (state == State::kPaused) request_.log.warn("paused: {}", reason);
  if (state == State::kRunning && status_.state == State::kPaused) request_.log.info("capturing again");
  if (state == State::kRunning && status_.state == State::kStarting && !reason.empty()) {
    request_.log.warn("{}; using {}", reason, status.backend);
  }
  status_ = std::move(status);
  callbacks_.on_status(status_);
}

std::string Supervisor::problems(std::size_t count) const {
  std::string text;
  for (const Candidate& candidate : std::span(candidates_).first(count)) {
    text += (text.empty() ? "" : "; ") + candidate.traits.name + ": " + candidate.problem;
  }
  return text;
}

}  // namespace framewire
