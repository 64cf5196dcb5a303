#include "platform/linux/portal/kept_token.hpp"

#include <utility>

#include "framewire/error.hpp"
#include "platform/linux/portal/tokens.hpp"

namespace framewire::portal {

KeptToken::KeptToken(CaptureOptions options, Log log) : options_(std::move(options)), log_(std::move(log)) {
  try {
    in_file_ = load_token(options_);
  } catch (const Error& error) {
    log_.warn("cannot recall your choice of what to share: {}", error.what());
  }
  // The file may hold a token for a window, which is not used, since it may restore another window.
  if (options_.window.empty()) in_memory_ = in_file_;
}

std::string KeptToken::get() const {
  const std::scoped_lock lock(mutex_);
  return in_memory_;
}

void KeptToken::replace(const std::string& in_memory, const std::string& in_file) {
  const std::scoped_lock lock(mutex_);
  in_memory_ = in_memory;
  try {
    if (std::exchange(in_file_, in_file) != in_file) store_token(options_, in_file);
  } catch (const Error& error) {
    log_.warn("cannot {} your choice of what to share: {}", in_file.empty() ? "forget" : "remember",
              error.what());
  }
}

}  // namespace framewire::portal
