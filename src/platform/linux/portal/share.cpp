#include "platform/linux/portal/share.hpp"

#include <algorithm>
#include <utility>

namespace framewire::portal {

Share::Share(std::shared_ptr<PortalSession> session, std::vector<GrantedStream> granted,
             std::unique_ptr<Services> services, std::shared_ptr<KeptToken> token,
             const MakeReader& make_reader, const SourceRequest& request)
    : waiter_(request.stop),
      session_(std::move(session)),
      granted_(std::move(granted)),
      services_(std::move(services)) {
  std::vector<Descriptor> sockets(granted_.size());
  std::ranges::generate(sockets, [&] { return session_->open_pipewire(); });
  ending_.emplace(*session_, *services_, granted_, std::move(token), request, [this] { changed_.set(); });
  for (std::size_t index = 0; index < granted_.size(); ++index) {
    streams_.emplace_back(sockets[index], granted_[index].node, make_reader(), request.log,
                          std::bind_front(&Share::note_change, this));
  }
}

void Share::note_change(const Stream::State& state) {
  if (!state.failure.empty())
    ending_->report("the PipeWire stream broke off: " + state.failure, state.removed);
  changed_.set();
}

bool Share::is_live() {
  if (!ending_->is_over() && Clock::now() >= services_->next_check()) {
    services_->has_one_gone() ? ending_->report("a service went away") : services_->check();
  }
  if (!ending_->is_over()) return true;
  if (const std::optional<SourceFailure> failure = ending_->failure()) throw SourceFailure(*failure);
  return false;
}

bool Share::wait(TimePoint deadline) {
  const TimePoint next_check = ending_->is_over() ? kNever : services_->next_check();
  const bool woken = waiter_.wait(std::min(deadline, next_check), changed_.descriptor());
  if (woken) changed_.take();
  return woken || (next_check < deadline && !waiter_.stopped());
}

bool Share::was_lost() const {
  const std::optional<SourceFailure> failure = ending_->failure();
  return failure && failure->kind() == SourceFailure::Kind::kLost;
}

}  // namespace framewire::portal
