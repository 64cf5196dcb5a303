#include "record/ffmpeg.hpp"

#include <fmt/format.h>

#include <array>

#include "base/explanation.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/system_error.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

constexpr std::size_t kMaxLineBytes = 4096;
// The first lines name the cause; the later ones only its consequences.
constexpr std::size_t kMaxComplaints = 2;

std::unique_ptr<Process> start_ffmpeg(const std::vector<std::string>& own_arguments) {
  std::vector<std::string> arguments{
      "-hide_banner", "-nostdin", "-nostats", "-loglevel", "error", "-progress", "pipe:1",
      // Otherwise a file whose end does not fit on the disk counts as a success.
      "-xerror",
      // Start with the first frame, and drop the half frame that we leave if we are killed.
      "-probesize", "32", "-fpsprobesize", "0", "-fflags", "+discardcorrupt", "-f", "ivf", "-i", "pipe:0"};
  arguments.insert(arguments.end(), own_arguments.begin(), own_arguments.end());
  try {
    return start_process("ffmpeg", arguments);
  } catch (const std::system_error& error) {
    if (is_out_of_memory(error)) throw;
    if (error.code() != std::errc::no_such_file_or_directory) {
      throw Error(printable("cannot start ffmpeg: " + message_of(error.code())));
    }
    throw Error("ffmpeg is not on the PATH: install version 5.1 or newer (https://ffmpeg.org/download.html)");
  }
}

void append_little_endian(std::vector<std::uint8_t>& bytes, std::int64_t value, int width) {
  for (int index = 0; index < width; ++index) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * index));
}

// IVF is the simplest container with a time on each frame.
std::vector<std::uint8_t> ivf_header(Size size, FrameRate rate) {
  std::vector<std::uint8_t> header{'D', 'K', 'I', 'F', 0, 0, 32, 0, 'I', '4', '2', '0'};
  append_little_endian(header, size.width, 2);
  append_little_endian(header, size.height, 2);
  append_little_endian(header, rate.frames, 4);
  append_little_endian(header, rate.seconds, 4);
  append_little_endian(header, 0, 8);  // the length is unknown
  return header;
}

// Turns "[libx264 @ 0x55d0c8] text" into "text".
std::string without_context(std::string line) {
  while (line.starts_with('[') && line.find("] ") != std::string::npos) line.erase(0, line.find("] ") + 2);
  return line;
}

}  // namespace

Ffmpeg::Ffmpeg(Job job, const std::stop_token& abort)
    : job_(std::move(job)),
      process_(start_ffmpeg(job_.arguments)),
      on_abort_(abort, [this] { process_->kill(); }),
      watchdog_([this](const std::stop_token& stop) { watch(stop); }),
      reader_([this] { read_reports(); }) {}

Ffmpeg::~Ffmpeg() { process_->kill(); }

bool Ffmpeg::write(const YuvImage& frame, std::int64_t slot) {
  std::vector<std::uint8_t> header;
  if (!std::exchange(header_written_, true)) header = ivf_header(frame.size(), job_.rate);
  append_little_endian(header, std::ssize(frame.bytes()), 4);
  append_little_endian(header, slot, 8);
  refused_input_ = !process_->write(header) || !process_->write(frame.bytes());
  idle_seconds_ = 0;
  return !refused_input_;
}

std::optional<std::string> Ffmpeg::finish() {
  process_->close_input();
  reader_.join();
  const int exit_code = process_->wait();
  if (stalled_) return fmt::format("ffmpeg was stuck for {} s", job_.patience.count());
  if (exit_code == 0 && encoded_any_ && !refused_input_) return std::nullopt;
  if (complaints_.empty()) return fmt::format("ffmpeg ended with code {}", exit_code);
  std::string text;
  for (const std::string& complaint : complaints_) text += (text.empty() ? "ffmpeg: " : "; ") + complaint;
  return printable(text);
}

void Ffmpeg::read_reports() {
  std::array<char, 1024> buffer{};
  std::string line;
  while (const std::size_t count = process_->read(buffer)) {
    for (const char letter : std::span(buffer).first(count)) {
      if (letter == '\n' || letter == '\r') {
        take_line(std::exchange(line, {}));
      } else if (line.size() < kMaxLineBytes) {
        line += letter;
      }
    }
  }
  take_line(line);
}

// Progress comes as lines of key=value, and all else is an error.
void Ffmpeg::take_line(std::string line) {
  const std::size_t key_end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  if (key_end != std::string::npos && line[key_end] == '=') {
    const auto number = parse_integer<std::uint64_t>(std::string_view(line).substr(key_end + 1));
    if (line.starts_with("frame=") && number > 0U) encoded_any_ = true;
    if (line.starts_with("total_size=") && number) bytes_written_ = *number;
    if (line == "progress=continue" && encoded_any_ && !running_) {
      idle_seconds_ = 0;
      running_ = true;
    }
  } else if (!line.empty()) {
    line = without_context(std::move(line));
    if (job_.filter_line) line = job_.filter_line(std::move(line));
    if (complaints_.size() < kMaxComplaints) complaints_.push_back(std::move(line));
  }
}

// Counts its wake-ups instead of reading the clock, so that a suspended computer is not taken for a stall.
void Ffmpeg::watch(const std::stop_token& stop) {
  const std::chrono::seconds at_first = job_.patience_for_reader.value_or(job_.patience);
  while (idle_seconds_++ < (running_ ? job_.patience : at_first).count()) {
    if (!sleep_until(Clock::now() + 1s, stop)) return;
  }
  stalled_ = true;
  process_->kill();
}

}  // namespace framewire
