#include "server/look_answerer.hpp"

namespace framewire {

void LookAnswerer::handle(const rfb::LookRequest& message) {
  requests_.at(message.is_exact ? 1 : 0).waiting = message;
}

// During a pause, the time that a look takes would tell the viewer when the screen changes.
void LookAnswerer::write_due() {
  if (context_.hub->state() != Status::State::kRunning) return;
  for (Requests& requests : requests_) {
    while (write_due(requests)) {
    }
  }
}

bool LookAnswerer::write_due(Requests& requests) {
  if (requests.waiting && !requests.underway) {
    const LookKind kind = requests.waiting->is_exact ? LookKind::kExact : LookKind::kPresent;
    requests.underway = {*requests.waiting, context_.hub->pictures().ask_for_look(kind, LookPace::kInTurn)};
    requests.waiting.reset();
  }
  if (!requests.underway || !is_sent(*requests.underway)) return false;
  const rfb::LookRequest& request = requests.underway->request;
  rfb::write_extension(rfb::LookDone{request.id, request.is_exact}, context_.outbox[Outbox::Lane::kPicture]);
  requests.underway.reset();
  return true;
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
         (!underway.request.is_exact || updates.is_exact(underway.request.area));
}

}  // namespace framewire
