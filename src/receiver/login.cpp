#include "receiver/login.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace framewire {
namespace {

using net::HandshakeIo;
using rfb::Version;

// A server's reason for a refusal is cut to what one line of an error can hold.
constexpr std::uint32_t kMaxReasonBytes = 300;
// VeNCrypt's plain log-in must carry a user's name.
constexpr std::string_view kUserName = "framewire";
// ClientInit's flag, without which a server may disconnect its other viewers.
constexpr std::uint8_t kShareTheScreen = 1;

std::string read_reason(HandshakeIo& server) {
  return printable(server.text(std::min(server.u32(), kMaxReasonBytes)));
}

Version agree_on_version(HandshakeIo& server, Duration greeting_timeout) {
  const std::optional<std::string> prompt = server.text_unless_silent(rfb::kGreetingBytes, greeting_timeout);
  // A server's web port waits for the other side to begin.
  if (!prompt) server.send(ByteWriter().text(rfb::greeting(Version::k38)));
  const auto version = rfb::parse_greeting(prompt ? *prompt : server.text(rfb::kGreetingBytes));
  if (!version) throw ProtocolError("it is not a framewire or VNC server: check the port");
  if (prompt) server.send(ByteWriter().text(rfb::greeting(*version)));
  return *version;
}

// Takes this security type if the server offers it.
bool choose_security(HandshakeIo& server, Version version, std::uint8_t type) {
  const std::uint32_t first = version == Version::k33 ? server.u32() : server.u8();
  // Anyone on the way could have written this refusal, so it is no cause to give up for good.
  if (first == 0) throw Error(ErrorCode::kTryLater, read_reason(server));
  if (version == Version::k33) return first == type;
  if (server.text(first).find(static_cast<char>(type)) == std::string::npos) return false;
  server.send(ByteWriter().u8(type));
  return true;
}

bool choose_x509_plain(HandshakeIo& server) {
  if (server.u16() < rfb::kVeNCryptVersion) return false;
  server.send(ByteWriter().u16(rfb::kVeNCryptVersion));
  if (server.u8() != 0) return false;
  bool offered = false;
  for (std::uint32_t left = server.u8(); left > 0; --left) offered |= server.u32() == rfb::kVeNCryptX509Plain;
  if (offered) server.send(ByteWriter().u32(rfb::kVeNCryptX509Plain));
  return offered;
}

void read_result(HandshakeIo& server, Version version) {
  const std::uint32_t result = server.u32();
  if (result == rfb::kSecurityOk) return;
  const std::string reason = version == Version::k38 ? read_reason(server) : "it gave no reason";
  if (result == rfb::kSecurityTryLater) throw Error(ErrorCode::kTryLater, reason);
  throw LoginRefused(ErrorCode::kWrongPassword,
                     fmt::format("it refused ({}): use the password that the server prints", reason));
}

}  // namespace

void log_in_openly(HandshakeIo server, Duration greeting_timeout) {
  const Version version = agree_on_version(server, greeting_timeout);
  if (!choose_security(server, version, rfb::kSecurityNone)) {
    throw LoginRefused(ErrorCode::kServerIsSecure, "it wants TLS and a password, so connect securely");
  }
  if (version == Version::k38) read_result(server, version);
  server.send(ByteWriter().u8(kShareTheScreen));
}

Version ask_for_tls(HandshakeIo server, Duration greeting_timeout) {
  const Version version = agree_on_version(server, greeting_timeout);
  if (!choose_security(server, version, rfb::kSecurityVeNCrypt) || !choose_x509_plain(server)) {
    throw LoginRefused(ErrorCode::kServerIsInsecure,
                       "IT OFFERS NO TLS with a certificate, so it may be an impostor: "
                       "connect insecurely only if the server runs that way on purpose");
  }
  if (server.u8() != 1) throw Error("it could not start TLS");
  return version;
}

void log_in_with_password(HandshakeIo server, Version version, std::string_view password) {
  server.send(ByteWriter()
                  .u32(kUserName.size())
                  .u32(static_cast<std::uint32_t>(password.size()))
                  .text(kUserName)
                  .text(password));
  read_result(server, version);
  server.send(ByteWriter().u8(kShareTheScreen));
}

}  // namespace framewire
