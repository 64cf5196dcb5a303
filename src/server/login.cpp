#include "server/login.hpp"

#include <fmt/format.h>

#include "net/crypto.hpp"
#include "trust/password_file.hpp"

namespace framewire {
namespace {

using net::HandshakeIo;
using rfb::Version;

// VNC viewers show their certificate and password dialogs in the middle of the handshake, some before TLS.
constexpr Duration kTypingTimeout = 2min;
constexpr std::size_t kMaxUserNameBytes = 1024;
constexpr std::string_view kFull = "the server has all the viewers that it allows: try again later";

ByteWriter& add_reason(ByteWriter& message, std::string_view reason) {
  return message.u32(static_cast<std::uint32_t>(reason.size())).text(reason);
}

void send_refusal(HandshakeIo& viewer, const ByteWriter& message) {
  try {
    viewer.send(message);
  } catch (const net::ConnectionClosed&) {
    // Hanging up must not keep the refusal out of the log.
  }
}

Version agree_on_version(HandshakeIo& viewer) {
  viewer.send(ByteWriter().text(rfb::greeting(Version::k38)));
  const auto version = rfb::parse_greeting(viewer.text(rfb::kGreetingBytes));
  if (!version) throw ProtocolError("it is no VNC viewer; a browser must use the web port");
  return *version;
}

// An offer of no security type at all carries a reason, in every version.
[[noreturn]] void offer_nothing(HandshakeIo& viewer, Version version, std::string_view reason) {
  ByteWriter none;
  send_refusal(viewer, add_reason(version == Version::k33 ? none.u32(0) : none.u8(0), reason));
  throw Error(std::string(reason));
}

[[noreturn]] void refuse(HandshakeIo& viewer, Version version, std::uint32_t result,
                         std::string_view reason) {
  ByteWriter message;
  message.u32(result);
  send_refusal(viewer, version == Version::k38 ? add_reason(message, reason) : message);
  throw Error(std::string(reason));
}

void agree_on_security(HandshakeIo& viewer, Version version, std::uint8_t type) {
  if (version == Version::k33) {
    if (type == rfb::kSecurityNone) return viewer.send(ByteWriter().u32(type));
    offer_nothing(viewer, version, "RFB 3.3 has no encryption: use a viewer with VeNCrypt, or a browser");
  }
  viewer.send(ByteWriter().u8(1).u8(type));
  if (viewer.u8() != type) {
    refuse(viewer, version, rfb::kSecurityFailed, "the viewer chose a security type that was not offered");
  }
}

void agree_on_vencrypt(HandshakeIo& viewer, std::uint32_t subtype) {
  viewer.send(ByteWriter().u16(rfb::kVeNCryptVersion));
  if (viewer.u16() != rfb::kVeNCryptVersion) {
    send_refusal(viewer, ByteWriter().u8(0xFF));
    throw ProtocolError("the viewer does not speak VeNCrypt 0.2");
  }
  viewer.send(ByteWriter().u8(0).u8(1).u32(subtype));
  if (viewer.u32() != subtype)
    throw ProtocolError("the viewer chose a VeNCrypt subtype that was not offered");
}

}  // namespace

std::shared_ptr<net::Connection> Login::run(ConnectionEntry& entry,
                                            std::shared_ptr<net::Connection> connection, Route route,
                                            const std::function<void(Access)>& on_admitted) {
  HandshakeIo opening(*connection);
  const Version version = agree_on_version(opening);
  if (!entry.has_room_for_viewer()) offer_nothing(opening, version, kFull);
  agree_on_security(opening, version, secrets_ ? rfb::kSecurityVeNCrypt : rfb::kSecurityNone);
  if (secrets_ && route == Route::kDirect) entry.set_deadline(Clock::now() + kTypingTimeout);
  if (secrets_)
    agree_on_vencrypt(opening, route == Route::kWeb ? rfb::kVeNCryptPlain : rfb::kVeNCryptX509Plain);
  if (secrets_ && route == Route::kDirect) {
    opening.send(ByteWriter().u8(1));
    connection = secrets_->tls.accept(connection);
  }

  HandshakeIo viewer(*connection);
  const auto verdict = secrets_ ? check_password(viewer, entry.host()) : Access::kWatch;
  if (const auto* refusal = std::get_if<Refusal>(&verdict)) {
    refuse(viewer, version, refusal->result, refusal->reason);
  }
  const bool expects_result = secrets_ || version == Version::k38;
  if (!entry.become_viewer()) {
    if (expects_result) refuse(viewer, version, rfb::kSecurityTryLater, kFull);
    throw Error(std::string(kFull));
  }
  on_admitted(std::get<Access>(verdict));
  if (expects_result) viewer.send(ByteWriter().u32(rfb::kSecurityOk));
  viewer.u8();  // ClientInit. A wish to have the screen alone is not granted.
  entry.set_deadline(kNever);
  return connection;
}

std::variant<Access, Login::Refusal> Login::check_password(HandshakeIo& viewer, const std::string& host) {
  const std::size_t name_bytes = viewer.u32();
  const std::size_t password_bytes = viewer.u32();
  if (name_bytes > kMaxUserNameBytes || password_bytes > kMaxPasswordBytes) {
    return Refusal{rfb::kSecurityFailed, "the user name or password is too long"};
  }
  viewer.text(name_bytes);
  const std::string given = viewer.text(password_bytes);
  const bool may_watch = net::is_password(given, secrets_->password);
  const bool may_control =
      !secrets_->control_password.empty() && net::is_password(given, secrets_->control_password);

  // One lock over the question and the record, so that guesses in parallel gain nothing.
  const std::scoped_lock lock(mutex_);
  const TimePoint now = Clock::now();
  if (const auto wait = std::chrono::ceil<std::chrono::seconds>(throttle_.wait_left(host, now)); wait > 0s) {
    return Refusal{
        rfb::kSecurityTryLater,
        fmt::format("too many wrong passwords from this address: try again in {} s", wait.count())};
  }
  if (!may_watch && !may_control) {
    throttle_.failed(host, now);
    return Refusal{rfb::kSecurityFailed, "wrong password"};
  }
  // Otherwise a watcher could log in between guesses at the control password, and never be slowed down.
  if (may_control || secrets_->control_password.empty()) {
    throttle_.succeeded(host);
  } else {
    throttle_.recognise(host);
  }
  return may_control ? Access::kControl : Access::kWatch;
}

}  // namespace framewire
