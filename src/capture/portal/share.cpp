#include "capture/portal/share.hpp"

#include <algorithm>
#include <utility>

#include "capture/linux/failure.hpp"

namespace framewire::portal {

Share::Share(std::shared_ptr<Session> session, std::uint32_t node, std::unique_ptr<Services> services,
             std::unique_ptr<DmaBufReader> reader, const SourceRequest& request)
    : log_(request.log),
      is_window_(!request.options.window.empty()),
      waiter_(request.stop),
      session_(std::move(session)),
      services_(std::move(services)),
      stream_(session_->open_pipewire(), node, std::move(reader),
              [this] { services_outlived_stream_ = !services_->has_one_gone(); }) {}

void Share::visit(const std::function<void(Stream::State&)>& visitor) {
  if (ending_) throw SourceFailure(*ending_);
  session_->bus().dispatch();
  bool is_over = session_->closed() || session_->portal_gone();
  if (!is_over && Clock::now() >= services_->next_check()) {
    is_over = services_->has_one_gone();
    if (!is_over) services_->check();
  }
  std::string dma_buf_failure;
  stream_.visit([&](Stream::State& state) {
    is_over |= !state.failure.empty();
    if (!has_told_of_fallback_) dma_buf_failure = state.dma_buf_failure;
    if (!is_over) visitor(state);
  });
  if (!dma_buf_failure.empty()) {
    has_told_of_fallback_ = true;
    log_.warn("{}; frames now come through ordinary memory, so on GNOME a full-screen game may freeze them",
              dma_buf_failure);
  }
  if (!is_over) return;
  ending_ = explain_ending();
  throw SourceFailure(*ending_);
}

bool Share::wait(TimePoint deadline) {
  const TimePoint next_check = services_->next_check();
  const bool woken =
      waiter_.wait(std::min(deadline, next_check), stream_.descriptor(), session_->bus().descriptor());
  return woken || (next_check < deadline && !waiter_.stopped());
}

void Share::set_active(bool active) {
  active_ = active;
  stream_.set_active(active);
}

// The session and the stream go both when the user stops the share and when something dies. Only the second
// may be taken up again.
SourceFailure Share::explain_ending() {
  session_->bus().dispatch_until([this] { return session_->portal_gone(); },
                                 Clock::now() + Stream::kEndingGrace);
  std::string cause;
  bool removed = false;
  stream_.visit([&](const Stream::State& state) {
    cause = "the PipeWire stream broke off: " + state.failure;
    removed = state.removed;
  });

  const bool portal_died = session_->portal_gone() && !session_->closed();
  if (portal_died || (services_->has_one_gone() && !services_outlived_stream_)) {
    cause = "the compositor, the portal or PipeWire went away";
  } else if (session_->closed() || (removed && has_shown_)) {
    return ended(is_window_ ? "the window was closed, or its share was stopped"
                            : "the screen share was stopped");
  }
  return is_window_ && has_shown_ ? ended(cause + "; share the window anew") : lost(cause);
}

}  // namespace framewire::portal
