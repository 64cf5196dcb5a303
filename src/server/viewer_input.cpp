#include "server/viewer_input.hpp"

#include <algorithm>
#include <utility>

namespace framewire {

ViewerInput::ViewerInput(std::shared_ptr<Hub> hub, std::function<void()> wake, const Options& options)
    : sender_(std::move(hub), std::move(wake)),
      log_(options.log),
      peer_(options.peer),
      shares_clipboard_(options.shares_clipboard),
      clipboard_(rfb::ClipboardExchange::Side::kServer, options.log) {}

ViewerInput::~ViewerInput() {
  if (has_taken_control_) log_.info("{} leaves control", peer_);
}

ControlStatus ViewerInput::status() const {
  const ControlStatus feed = sender_.status();
  return {feed.offered, feed.clipboard && shares_clipboard_};
}

void ViewerInput::note_use() {
  if (has_taken_control_ || !sender_.status().offered) return;
  has_taken_control_ = true;
  log_.info("{} takes control", peer_);
}

void ViewerInput::handle(const rfb::SetEncodings& message) {
  const bool knew_offers = std::exchange(knows_offers_, message.has(rfb::Encoding::kExtensionMessages));
  // A VNC viewer's keysym is what its key gave. Our own viewers say so if theirs is.
  if (knows_offers_ != knew_offers) layout_ = knows_offers_ ? KeyLayout::kNone : KeyLayout::kOwn;
  lists_extended_clipboard_ = message.has(rfb::Encoding::kExtendedClipboard);
  has_begun_clipboard_ = false;
}

void ViewerInput::handle(const rfb::KeyEvent& message) {
  rfb::KeyEvent event = message;
  event.key.layout = layout_;
  send_or_hold_back(event, event.down);
}

void ViewerInput::handle(const rfb::RelativePointer& message) {
  send_or_hold_back(message, (message.bits & ~pointer_bits_) != 0);
}

void ViewerInput::handle(const rfb::PointerEvent& message) {
  send_or_hold_back(message, (message.bits & ~pointer_bits_) != 0);
}

void ViewerInput::send_or_hold_back(const Event& event, bool is_press) {
  note_use();
  const bool must_wait = clipboard_.awaits_text() && (is_press || !held_back_.empty());
  held_back_.push_back(event);
  if (!must_wait || held_back_.size() >= kMaxHeldBack) send_held_back();
}

void ViewerInput::send_held_back() {
  for (const Event& event : held_back_) std::visit([this](const auto& each) { this->send(each); }, event);
  held_back_.clear();
}

void ViewerInput::send(const rfb::KeyEvent& message) { sender_.set_key(message.key, message.down); }

void ViewerInput::send(const rfb::PointerEvent& message) {
  sender_.move_pointer(message.at);
  send_buttons(message.bits);
}

void ViewerInput::send(const rfb::RelativePointer& message) {
  sender_.move_pointer_by(message.distance);
  send_buttons(message.bits);
}

void ViewerInput::send(const rfb::InputMark& message) {
  has_untold_refusal_ |= unanswered_mark_ && sender_.outcome() == InputSender::Outcome::kRefused;
  unanswered_mark_ = message.id;
  sender_.mark();
}

void ViewerInput::send_buttons(std::uint16_t bits) {
  using enum MouseButton;
  const int changed = bits ^ std::exchange(pointer_bits_, bits);
  for (const MouseButton button : {kLeft, kMiddle, kRight, kBack, kForward}) {
    if ((changed & rfb::bit_of(button)) != 0) sender_.set_button(button, (bits & rfb::bit_of(button)) != 0);
  }
  const auto notch = [&](rfb::PointerBit bit) { return (changed & bits & bit) != 0 ? 1 : 0; };
  sender_.scroll(
      {notch(rfb::kWheelRight) - notch(rfb::kWheelLeft), notch(rfb::kWheelDown) - notch(rfb::kWheelUp)});
}

void ViewerInput::handle(const rfb::Paste& message) {
  next_paste_ = {.copied_at = rfb::time_of_age(message.age_ms), .is_secret = message.is_secret};
}

void ViewerInput::handle(const rfb::CutText& message, TimePoint now) {
  ClipboardInput paste = std::exchange(next_paste_, {});
  if (!status().clipboard) return;
  if (std::optional<std::string> text = clipboard_.handle(message)) {
    paste.text = std::move(*text);
    sender_.set_clipboard(std::move(paste));
  }
  text_due_ = std::min(text_due_, now + kTextTimeout);
  check_awaited_text(now);
}

void ViewerInput::check_awaited_text(TimePoint now) {
  if (clipboard_.awaits_text() && now < text_due_ && sender_.is_live()) return;
  clipboard_.give_up_awaited_text();
  text_due_ = kNever;
  send_held_back();
}

// During a pause the viewer learns nothing. Afterwards the viewer learns that there was a copy, but not the
// copy's text.
void ViewerInput::write_news(ByteWriter& out) {
  const ControlStatus offered = status();
  InputHub::ClipboardNews news = sender_.take_clipboard_news();
  const bool may_share = offered.clipboard && sender_.is_live();
  if (news.copy) untold_copy_ = news.copy;
  if (news.copy || !may_share) clipboard_.withdraw();
  // A viewer that is offered no control sends no releases.
  if (!offered.offered) {
    sender_.release_all();
    pointer_bits_ = 0;
  }
  write_offer(offered, out);
  write_reached_mark(out);
  if (DesktopInfo desktop = sender_.desktop(); knows_offers_ && desktop != told_desktop_) {
    told_desktop_ = std::move(desktop);
    rfb::write_extension(rfb::DesktopOffer{told_desktop_}, out);
  }

  if (may_share && untold_copy_ && knows_offers_) {
    const auto [time, is_pasted] = *std::exchange(untold_copy_, std::nullopt);
    rfb::write_extension(rfb::CopyAge{time ? rfb::age_ms_of(*time) : rfb::CopyAge::kNoCopy, is_pasted}, out);
  }
  if (may_share && news.text && !news.is_text_replaced) clipboard_.offer(std::move(*news.text));
  clipboard_.write(out);
}

void ViewerInput::write_reached_mark(ByteWriter& out) {
  if (!unanswered_mark_ || !knows_offers_) return;
  const InputSender::Outcome outcome = sender_.outcome();
  if (outcome == InputSender::Outcome::kOnItsWay) return;
  const bool has_refusal =
      std::exchange(has_untold_refusal_, false) || outcome == InputSender::Outcome::kRefused;
  rfb::write_extension(rfb::InputMarkReached{*unanswered_mark_, has_refusal}, out);
  unanswered_mark_.reset();
}

// A viewer needs the clipboard's abilities before the offer lets it send a text, and drops a text that comes
// ahead of the offer.
void ViewerInput::write_offer(const ControlStatus& status, ByteWriter& out) {
  if (status.clipboard && lists_extended_clipboard_ && !std::exchange(has_begun_clipboard_, true)) {
    clipboard_.begin_extended();
    clipboard_.write(out);
  }
  const rfb::ControlOffer offer{status.offered, status.clipboard};
  if (!knows_offers_ || offer == told_) return;
  rfb::write_extension(offer, out);
  told_ = offer;
  may_send_extended_buttons_ = true;
}

void ViewerInput::hear(TimePoint now) {
  heard_at_ = now;
  pinged_at_.reset();
  has_stopped_repeats_ = false;
}

TimePoint ViewerInput::check_due() const { return std::min(silence_due(), text_due_); }

TimePoint ViewerInput::silence_due() const {
  if (!sender_.holds_anything()) return kNever;
  if (!pinged_at_) return heard_at_ + kPingAfter;
  return has_stopped_repeats_ ? heard_at_ + kReleaseAfter : *pinged_at_ + kStopRepeatsAfterPing;
}

bool ViewerInput::check_silence(TimePoint now) {
  if (now < silence_due()) return false;
  if (!pinged_at_) {
    pinged_at_ = now;
    return true;
  }
  if (!std::exchange(has_stopped_repeats_, true)) {
    sender_.stop_repeats();
    // The first ping may have found no room.
    return true;
  }
  log_.info("{} is silent, so its keys and buttons are released", peer_);
  sender_.release_all();
  return false;
}

}  // namespace framewire
