#include "app/advice.hpp"

#include <fmt/format.h>

namespace framewire::app {
namespace {

std::string_view advice_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::kNoTarget:
      return "`framewire list` shows what there is";
    case ErrorCode::kNoBackend:
      return "`framewire doctor` tells more";
    case ErrorCode::kCannotListen:
    case ErrorCode::kNeedsListenAddress:
      return "use --listen";
    case ErrorCode::kCannotListenForWeb:
      return "use --web-port, or add --no-web";
    case ErrorCode::kUntrustedServer:
      return "use --fingerprint";
    case ErrorCode::kServerIsInsecure:
      return "use --insecure";
    case ErrorCode::kServerIsSecure:
      return "leave out --insecure";
    case ErrorCode::kFileExists:
      return "use --overwrite";
    case ErrorCode::kEncoderFailed:
      return "use --encoder";
    default:
      return "";
  }
}

}  // namespace

std::string with_advice(const Error& error) {
  const std::string_view advice = advice_for(error.code());
  return advice.empty() ? error.what() : fmt::format("{} ({})", error.what(), advice);
}

}  // namespace framewire::app
