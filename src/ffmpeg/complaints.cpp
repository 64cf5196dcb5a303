#include "ffmpeg/complaints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <mutex>
#include <utility>

#include "base/text.hpp"
#include "ffmpeg/libraries.hpp"

namespace framewire::ffmpeg {
namespace {

// FFmpeg's first errors name the cause, and the later ones only its consequences.
constexpr std::size_t kMaxErrors = 2;

// FFmpeg's callback is given no pointer of ours.
Complaints*& innermost_of_this_thread() {
  thread_local Complaints* innermost = nullptr;
  return innermost;
}

}  // namespace

Complaints::Complaints() : outer_(innermost_of_this_thread()) {
  static std::once_flag installed;
  std::call_once(installed, avutil().av_log_set_callback, take_line);
  innermost_of_this_thread() = this;
}

Complaints::~Complaints() { innermost_of_this_thread() = outer_; }

void Complaints::take_line(void* source, int level, const char* format, va_list arguments) {
  Complaints* taker = innermost_of_this_thread();
  if (taker == nullptr) return avutil().av_log_default_callback(source, level, format, arguments);
  if (level > AV_LOG_ERROR || taker->errors_.size() == kMaxErrors) return;
  std::array<char, 1024> text{};
  int wants_prefix = 0;
  avutil().av_log_format_line2(source, level, format, arguments, text.data(), text.size(), &wants_prefix);
  const std::string_view line(text.data());
  taker->errors_.emplace_back(line.substr(0, line.find_last_not_of(". \r\n") + 1));
}

void Complaints::check(int result) const {
  if (result >= 0) return;
  if (result == AVERROR(ENOMEM) && errors_.empty()) throw std::bad_alloc();
  // On Windows FFmpeg has no words for this code, which a refused connection gives too.
  if (result == AVERROR(ETIMEDOUT)) throw Error("there was no answer");
  std::string message = fmt::format("{}", fmt::join(errors_, "; "));
  if (const std::string kind = message_of_code(result); message.find(kind) == std::string::npos)
    message += message.empty() ? kind : "; " + kind;
  throw Error(printable(message));
}

std::string message_of_code(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  avutil().av_strerror(code, text.data(), text.size());
  return text.data();
}

}  // namespace framewire::ffmpeg
