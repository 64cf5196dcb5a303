#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "capture/source.hpp"

namespace framewire {

inline SourceFailure lost(const std::string& reason) { return {SourceFailure::Kind::kLost, reason}; }
inline SourceFailure not_running(const std::string& reason) {
  return {SourceFailure::Kind::kPaused, ErrorCode::kNoBackend, reason};
}
inline SourceFailure silent(const std::string& reason) {
  return {SourceFailure::Kind::kPaused, ErrorCode::kDisplaySilent, reason};
}
inline SourceFailure paused(const std::string& reason) { return {SourceFailure::Kind::kPaused, reason}; }
inline SourceFailure hidden(const std::string& reason) {
  return {SourceFailure::Kind::kPaused, ErrorCode::kTargetHidden, reason};
}
inline SourceFailure ended(const std::string& reason) { return {SourceFailure::Kind::kEnded, reason}; }
inline SourceFailure unavailable(const std::string& reason) {
  return {SourceFailure::Kind::kUnavailable, reason};
}

// For control of something that input cannot be kept within: bad usage at the start, and a pause later.
inline SourceFailure cannot_confine(const std::string& reason) {
  return {SourceFailure::Kind::kNoTarget, ErrorCode::kBadOption, reason};
}

inline SourceFailure cannot_confine_input() {
  return unavailable("Wayland cannot keep input within one window: share a monitor, or give no control");
}

// For a system call that has just set errno.
inline SourceFailure system_failure(const char* what) {
  const std::string cause = std::generic_category().message(errno);
  return unavailable(what + (": " + cause));
}

}  // namespace framewire
