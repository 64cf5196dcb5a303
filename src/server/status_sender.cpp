#include "server/status_sender.hpp"

#include <cmath>
#include <utility>

namespace framewire {
namespace {

using ShareState = rfb::ShareStatus::State;

rfb::ShareStatus for_viewers(ShareState state, ErrorCode code) {
  return {state, code, std::string(viewer_text(code))};
}

}  // namespace

void StatusSender::write_news(ByteWriter& out) {
  if (const double fps = hub_.fps(); fps != fps_) {
    fps_ = fps;
    rfb::write_extension(rfb::Rate{static_cast<std::uint32_t>(std::lround(fps * 1000))}, out);
  }
  if (std::shared_ptr<const RelayChain> chain = hub_.relay_chain(); chain != relay_chain_) {
    relay_chain_ = std::move(chain);
    rfb::write_extension(relay_chain_ ? rfb::RelayChain{*relay_chain_} : rfb::RelayChain{}, out);
  }
  if (server_stop_.stop_requested()) {
    if (!std::exchange(has_said_goodbye_, true)) rfb::write_extension(rfb::Goodbye{}, out);
  } else if (const rfb::ShareStatus status = share_status(); status != share_status_) {
    share_status_ = status;
    rfb::write_extension(status, out);
  }
  // The sound's problem may name the presenter's devices, so a viewer learns only that there is a problem.
  const SoundStatus sound = hub_.sound().status();
  if (const rfb::SoundOffer offer{sound.offered, !sound.problem.empty()}; offer != sound_offer_) {
    sound_offer_ = offer;
    rfb::write_extension(offer, out);
  }
}

rfb::ShareStatus StatusSender::share_status() const {
  const Status status = hub_.brief_status();
  if (status.has_sharing_ended()) return for_viewers(ShareState::kEnded, ErrorCode::kShareEnded);
  return status.state == Status::State::kPaused ? for_viewers(ShareState::kPaused, status.code)
                                                : rfb::ShareStatus{};
}

}  // namespace framewire
