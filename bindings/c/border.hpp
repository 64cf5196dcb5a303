#pragma once

#include <algorithm>
#include <cstring>

#include "framewire.h"
#include "framewire/framewire.hpp"

// What every function needs in order to cross between C and C++.

// NOLINTBEGIN(readability-identifier-naming): framewire.h sets the names
struct fw_stop {
  std::stop_source source;
};

struct fw_feed {
  std::unique_ptr<framewire::Feed> feed;
};
// NOLINTEND(readability-identifier-naming)

namespace framewire::c {

void copy_text(std::string_view text, fw_message* to) noexcept;
// Call it while an exception is handled.
fw_code report_exception(fw_message* error) noexcept;

template <typename Action>
fw_code guarded(fw_message* error, const Action& action) noexcept {
  try {
    action();
    return FW_OK;
  } catch (...) {
    return report_exception(error);
  }
}

template <typename Type>
Type& required(Type* argument) {
  if (!argument) throw UsageError("an argument that is needed is NULL");
  return *argument;
}

// Hands out what `make` returns in a unique_ptr, or NULL.
template <typename Handle, typename Make>
fw_code hand_out(Handle** result, fw_message* error, const Make& make) noexcept {
  return guarded(error, [&] {
    required(result) = nullptr;
    *result = make().release();
  });
}

// Options of any version, as ours. They have no padding at their end, so a field that is added there is never
// read from an older program's padding.
template <typename Options>
Options read_options(const Options* given) {
  constexpr std::size_t kMaxBytes = 4096;
  Options options{};
  if (!given) return options;
  const std::size_t size_bytes = given->size_bytes;
  if (size_bytes < sizeof size_bytes || size_bytes > kMaxBytes)
    throw UsageError("set the options' size_bytes to their sizeof");
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(given), size_bytes);
  const std::size_t known_bytes = std::min(size_bytes, sizeof options);
  if (!std::ranges::all_of(bytes.subspan(known_bytes), [](std::uint8_t byte) { return byte == 0; })) {
    throw UsageError("an option is set that this version of the library does not know");
  }
  std::memcpy(&options, given, known_bytes);
  return options;
}

inline std::string text_or(const char* text, const char* otherwise = "") { return text ? text : otherwise; }
inline std::optional<std::string> optional_text(const char* text) {
  return text ? std::optional<std::string>(text) : std::nullopt;
}
inline std::stop_token token_of(const fw_stop* stop) {
  return stop ? stop->source.get_token() : std::stop_token{};
}
inline Rect from_c(fw_rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }
inline fw_rect to_c(Rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }

inline std::int64_t to_ns(std::chrono::steady_clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}
inline std::chrono::milliseconds timeout_of(std::int32_t timeout_ms) {
  constexpr std::chrono::years kEndless{100};
  return timeout_ms < 0 ? kEndless : std::chrono::milliseconds(timeout_ms);
}

// It may outlive the log.
LogSink sink_of(const fw_log* log);

}  // namespace framewire::c
