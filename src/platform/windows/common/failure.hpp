#pragma once

#include <string_view>

#include "capture/source.hpp"
#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

using Kind = SourceFailure::Kind;

// A failed call into Windows. The message names the call and its result, and says what to do. The kind
// follows from the result.
class CallFailure : public SourceFailure {
 public:
  CallFailure(std::string_view call, HRESULT result);
  HRESULT result() const { return result_; }
  // The message without its advice.
  std::string summary() const;

 private:
  HRESULT result_;
};

// For a call that reports through GetLastError.
CallFailure last_failure_of(std::string_view call);

inline SourceFailure monitors_changed() {
  return {Kind::kLost, "the monitors changed; capture restarts by itself"};
}

// Anything but S_OK throws: DXGI also reports trouble through positive results.
inline void check(std::string_view call, HRESULT result) {
  if (result != S_OK) throw CallFailure(call, result);
}

}  // namespace framewire::win32
