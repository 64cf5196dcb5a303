#pragma once

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "framewire/log.hpp"

namespace framewire {

// Formats lines for the caller's sink, if there is one. Cheap to copy.
class Log {
 public:
  Log() = default;
  explicit Log(LogSink sink) : sink_(std::move(sink)) {}

  template <typename... Args>
  void debug(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::kDebug, format, fmt::make_format_args(args...));
  }
  template <typename... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::kInfo, format, fmt::make_format_args(args...));
  }
  template <typename... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::kWarning, format, fmt::make_format_args(args...));
  }

 private:
  void write(LogLevel level, fmt::string_view format, fmt::format_args args) const {
    if (sink_) sink_(level, printable(fmt::vformat(format, args)));
  }

  LogSink sink_;
};

}  // namespace framewire
