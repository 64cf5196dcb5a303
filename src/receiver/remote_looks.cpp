#include "receiver/remote_looks.hpp"

namespace framewire {

// An id is the low half of a look's number.
void RemoteLooks::handle(const rfb::LookDone& message) {
  const LookKind kind = message.is_exact ? LookKind::kExact : LookKind::kPresent;
  const std::uint32_t later_count = static_cast<std::uint32_t>(requested_.of(kind)) - message.id;
  if (later_count >= requested_.of(kind)) return;
  LookNumbers done;
  done.of(kind) = requested_.of(kind) - later_count;
  hub_.finish_looks(done);
}

// A heartbeat follows a second in which the server had nothing to send, not even a refinement.
void RemoteLooks::handle(const rfb::Heartbeat& /*message*/) {
  if (!is_supported_) hub_.finish_looks(requested_);
}

// A server that cannot be asked is taken to have sent all that it knows. Any other VNC server's pixels are
// exact too, since no lossy standard encoding is offered.
void RemoteLooks::write_requests(ByteWriter& out, bool gets_heartbeats) {
  const std::optional<LookNumbers> wanted = hub_.wanted_looks();
  if (!wanted || wanted == requested_) return;
  if (is_supported_) {
    for (const LookKind kind : {LookKind::kPresent, LookKind::kExact}) {
      if (wanted->of(kind) == requested_.of(kind)) continue;
      rfb::write_extension(
          rfb::LookRequest{static_cast<std::uint32_t>(wanted->of(kind)), kind == LookKind::kExact, area_},
          out);
    }
  } else {
    hub_.finish_looks({.present = wanted->present, .exact = gets_heartbeats ? 0 : wanted->exact});
  }
  requested_ = *wanted;
}

}  // namespace framewire
