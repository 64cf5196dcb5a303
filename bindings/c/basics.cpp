#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "bindings/c/border.hpp"

namespace framewire::c {

struct LogQueue {
  static constexpr std::size_t kMaxLines = 1000;

  std::mutex mutex;
  std::condition_variable_any line_came;
  std::deque<std::pair<LogLevel, std::string>> lines;
};

}  // namespace framewire::c

// NOLINTNEXTLINE(readability-identifier-naming): framewire.h sets the name
struct fw_log {
  std::shared_ptr<framewire::c::LogQueue> queue = std::make_shared<framewire::c::LogQueue>();
};

namespace framewire::c {

void copy_text(std::string_view text, fw_message* to) noexcept {
  if (!to) return;
  std::size_t length = std::min(text.size(), sizeof to->text - 1);
  // A text that is cut short must not end inside a UTF-8 character.
  const auto continues_character = [&] { return length < text.size() && (text[length] & 0xc0) == 0x80; };
  while (length > 0 && continues_character()) --length;
  *std::copy_n(text.data(), length, to->text) = '\0';
}

fw_code report_exception(fw_message* error) noexcept {
  try {
    throw;
  } catch (const Error& failure) {
    copy_text(failure.what(), error);
    return failure.code() == ErrorCode::kNone ? FW_OTHER : static_cast<fw_code>(failure.code());
  } catch (const std::bad_alloc&) {
    copy_text("out of memory", error);
    return FW_OUT_OF_MEMORY;
  } catch (const std::exception& failure) {
    copy_text(failure.what(), error);
    return FW_OTHER;
  }
}

LogSink sink_of(const fw_log* log) {
  if (!log) return {};
  return [queue = log->queue](LogLevel level, std::string_view line) noexcept {
    guarded(nullptr, [&] {
      const std::scoped_lock lock(queue->mutex);
      if (queue->lines.size() == LogQueue::kMaxLines) queue->lines.pop_front();
      queue->lines.emplace_back(level, line);
      queue->line_came.notify_one();
    });
  };
}

extern "C" {

FW_API const char* fw_version(void) { return kVersion.data(); }

FW_API int64_t fw_now_ns(void) { return to_ns(std::chrono::steady_clock::now()); }

FW_API fw_code fw_open_stop(fw_stop** stop, fw_message* error) {
  return hand_out(stop, error, [] { return std::make_unique<fw_stop>(); });
}

FW_API void fw_request_stop(fw_stop* stop) {
  if (stop) stop->source.request_stop();
}

FW_API void fw_close_stop(fw_stop* stop) { delete stop; }

FW_API fw_code fw_open_log(fw_log** log, fw_message* error) {
  return hand_out(log, error, [] { return std::make_unique<fw_log>(); });
}

FW_API int32_t fw_next_log_line(fw_log* log, int32_t timeout_ms, const fw_stop* stop, fw_message* line) {
  if (!log) return FW_NO_LINE;
  LogQueue& queue = *log->queue;
  std::unique_lock lock(queue.mutex);
  if (!queue.line_came.wait_for(lock, token_of(stop), timeout_of(timeout_ms),
                                [&] { return !queue.lines.empty(); })) {
    return FW_NO_LINE;
  }
  const LogLevel level = queue.lines.front().first;
  copy_text(queue.lines.front().second, line);
  queue.lines.pop_front();
  return FW_DEBUG + static_cast<int32_t>(level);
}

FW_API void fw_close_log(fw_log* log) { delete log; }

}  // extern "C"
}  // namespace framewire::c
