#pragma once

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "framewire/log.hpp"

namespace framewire {

// Formats lines and passes them to the caller's sink, if there is one. A Log is cheap to copy.
class Log {
 public:
  Log() = default;
  explicit Log(LogSink sink) : sink_(std::move(sink)) {}

  template <typename... Args>
  void debug(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::kDebug, format, std::forward<Args>(args)...);
  }
  template <typename... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::kInfo, format, std::forward<Args>(args)...);
  }
  template <typename... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    write(LogLevel::kWarning, format, std::forward<Args>(args)...);
  }

 private:
  template <typename... Args>
  void write(LogLevel level, fmt::format_string<Args...> format, Args&&... args) const {
    if (sink_) sink_(level, printable(fmt::format(format, std::forward<Args>(args)...)));
  }

  LogSink sink_;
};

}  // namespace framewire
