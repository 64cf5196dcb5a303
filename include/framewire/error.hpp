#pragma once

#include <stdexcept>
#include <string>

namespace framewire {

/// The cause of an Error, or of a Status that is paused or ended. Act on this; messages are for people, and
/// their wording changes. Later versions add codes, so give a switch a default. The numbers never change.
enum class ErrorCode {
  kNone = 0,  ///< In a Status with no trouble.
  kOther = 1,
  kCancelled = 2,  ///< By the caller's stop token.
  kBadOption = 3,
  kTimedOut = 4,  ///< The screen did not settle, or input did not land, in time.

  // Capturing
  kNoTarget = 10,       ///< No such monitor, window, region or sound device, for now.
  kNoBackend = 11,      ///< Nothing can capture here, for now.
  kScreenLocked = 12,   ///< Also a UAC prompt, or a remote desktop that is disconnected.
  kTargetHidden = 13,   ///< The window is minimised, or the monitor is off.
  kShareEnded = 14,     ///< The window was closed, or the user or the server stopped sharing.
  kFeedClosed = 15,     ///< The Feed was destroyed.
  kDisplaySilent = 16,  ///< The X server or the compositor has stopped answering.
  kUnknownProgram =
      17,              ///< A window's own sound is wanted, but the desktop does not tell whose window it is.
  kPausedByHost = 18,  ///< By Feed::set_paused().

  // Serving
  kCannotListen = 20,
  kCannotListenForWeb = 21,
  kNeedsListenAddress = 22,  ///< An insecure server must be given one.
  kNoSuchViewer = 23,        ///< No viewer, request or device has that id or name, or more than one has.
  kInjectedAnswer = 24,      ///< A viewer has just typed or clicked, and so may have given the answer.

  // Receiving
  kUnreachable = 30,
  kConnectionLost = 31,
  kServerSilent = 32,  ///< The connection is open, but nothing comes.
  kProtocolBroken = 33,
  kTryLater = 34,  ///< The server is full, or has had too many wrong passwords or requests.
  kUntrustedServer = 35,
  kCertificateChanged = 36,
  kPasswordNeeded = 37,
  kWrongPassword = 38,
  kServerIsInsecure = 39,  ///< It offers no TLS, which the options do not allow.
  kServerIsSecure = 40,    ///< It wants TLS and a password, which the options rule out.
  kAsking = 41,      ///< In a Status: the server has restarted, and its host is asked to let this viewer in.
  kRefused = 42,     ///< The host said no.
  kUnanswered = 43,  ///< The host did not answer in time.
  kSentAway = 44,    ///< The host sent this viewer away, or forgot its device.

  // Outputs
  kFileExists = 50,
  kEncoderFailed = 51,
  kNoNdiRuntime = 52,

  // Acting
  kNoControl = 60,     ///< The capture was made without control, or the server has not given it.
  kInputRefused = 61,  ///< The input would have left the shared window or region, or the desktop dropped it.
};

/// Whether a server could not be reached, or the connection to it broke, for a cause that may pass.
constexpr bool is_connection_trouble(ErrorCode code) {
  using enum ErrorCode;
  return code == kUnreachable || code == kConnectionLost || code == kServerSilent ||
         code == kProtocolBroken || code == kTryLater;
}

/// Whether the cause may pass by itself, so that trying again with the same options can succeed.
constexpr bool is_transient(ErrorCode code) {
  using enum ErrorCode;
  return is_connection_trouble(code) || code == kNoTarget || code == kNoBackend || code == kScreenLocked ||
         code == kTargetHidden || code == kDisplaySilent;
}

/// Every failure that framewire throws, but for running out of memory or threads. what() is one line: the
/// cause, and what to do about it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_ = ErrorCode::kOther;
};

/// The options are wrong, so trying again with the same ones is pointless. With kNoTarget, that holds until
/// the monitor or window appears.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(ErrorCode::kBadOption, message) {}
  UsageError(ErrorCode code, const std::string& message) : Error(code, message) {}
};

}  // namespace framewire
