#include "server/look_answerer.hpp"

#include <algorithm>
#include <utility>

namespace framewire {

void LookAnswerer::handle(const rfb::LookRequest& message) {
  requests_.at(message.is_exact ? 1 : 0).waiting_id = message.id;
}

void LookAnswerer::write_due(TimePoint now) {
  for (Requests& requests : requests_) {
    if (requests.start_due() <= now) start(requests, now);
    if (!requests.underway || !is_sent(*requests.underway)) continue;
    rfb::write_extension(rfb::LookDone{requests.underway->id, requests.kind == LookKind::kExact},
                         context_.outbox[Outbox::Lane::kPicture]);
    requests.underway.reset();
  }
}

TimePoint LookAnswerer::due() const { return std::min(requests_[0].start_due(), requests_[1].start_due()); }

// A look is not bound by the feed's rate, so a viewer must not be able to ask for any number of them.
void LookAnswerer::start(Requests& requests, TimePoint now) const {
  requests.underway = {*std::exchange(requests.waiting_id, std::nullopt),
                       context_.hub->pictures().ask_for_look(requests.kind)};
  requests.next_start = now + from_seconds(1 / context_.hub->fps());
}

bool LookAnswerer::is_sent(Underway& underway) const {
  const UpdateSender& updates = context_.updates;
  if (!underway.takes_when_done) {
    if (!context_.hub->pictures().is_done(underway.look)) return false;
    underway.takes_when_done = updates.take_count();
  }
  const bool has_taken =
      updates.take_count() > underway.takes_when_done || !context_.mailbox.has_untaken_changes();
  return has_taken && context_.outbox.has_room(Outbox::Lane::kPicture) && updates.has_written_all_taken() &&
         (underway.look.kind != LookKind::kExact || updates.is_exact());
}

}  // namespace framewire
