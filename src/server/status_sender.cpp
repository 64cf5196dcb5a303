#include "server/status_sender.hpp"

#include <cmath>

#include "server/encoder_set.hpp"

namespace framewire {
namespace {

using ShareState = rfb::ShareStatus::State;

rfb::ShareStatus for_viewers(ShareState state, ErrorCode code) {
  return {state, code, std::string(viewer_text(code))};
}

}  // namespace

void StatusSender::explain_missing_picture() {
  awaits_first_picture_ = hub_.state() == Status::State::kStarting;
  if (awaits_first_picture_) mailbox_.set_own_notice({"Waiting for the first picture"});
}

void StatusSender::set_notices(bool needed) {
  needs_notices_ = needed;
  mailbox_.set_notices(needed || shows_end_notice_);
}

void StatusSender::write(Way way, Size size, ByteWriter& out) {
  if (awaits_first_picture_ && hub_.state() != Status::State::kStarting) {
    awaits_first_picture_ = false;
    mailbox_.set_own_notice({});
  }
  if (way == Way::kExtensionMessages) {
    show_end_notice(false);
    return write_extension_messages(out);
  }

  const rfb::ShareStatus status = current_status();
  // None of these viewers takes its picture away by itself.
  show_end_notice(status.state == ShareState::kEnded);
  if (way == Way::kPrivateEncoding && status != status_) {
    status_ = status;
    EncoderSet::write_status(size, status.reason, out);
  }
}

// Behind a Receiver, a share that has ended can begin again.
void StatusSender::show_end_notice(bool shown) {
  if (!shown && !shows_end_notice_) return;
  shows_end_notice_ = shown;
  mailbox_.set_notices(shown || needs_notices_);
  mailbox_.set_own_notice(shown ? Notice::of_end() : Notice{});
}

void StatusSender::write_extension_messages(ByteWriter& out) {
  if (const double fps = hub_.fps(); fps != fps_) {
    fps_ = fps;
    rfb::write_extension(rfb::Rate{static_cast<std::uint32_t>(std::lround(fps * 1000))}, out);
  }
  if (std::shared_ptr<const RelayChain> chain = hub_.relay_chain(); chain != relay_chain_) {
    relay_chain_ = std::move(chain);
    rfb::write_extension(relay_chain_ ? rfb::RelayChain{*relay_chain_} : rfb::RelayChain{}, out);
  }
  if (server_stop_.stop_requested()) {
    if (!said_goodbye_) rfb::write_extension(rfb::Goodbye{}, out);
    said_goodbye_ = true;
  } else if (const rfb::ShareStatus status = current_status(); status != status_) {
    status_ = status;
    rfb::write_extension(status, out);
  }
}

rfb::ShareStatus StatusSender::current_status() const {
  const Status status = hub_.brief_status();
  if (status.has_sharing_ended() || server_stop_.stop_requested())
    return for_viewers(ShareState::kEnded, ErrorCode::kShareEnded);
  if (status.state != Status::State::kPaused) return {};
  return for_viewers(ShareState::kPaused, status.code);
}

}  // namespace framewire
