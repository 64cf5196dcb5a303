#include "record/ffmpeg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/explanation.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/system_error.hpp"
#include "os/timer.hpp"
#include "record/input_format.hpp"

namespace framewire {
namespace {

constexpr std::size_t kMaxLineBytes = 4096;
// ffmpeg's first error lines name the cause, and the later ones only its consequences.
constexpr std::size_t kMaxComplaints = 2;

bool needs_matroska(const Ffmpeg::Job& job) { return job.has_sound || job.layout != FrameLayout::kI420; }

std::unique_ptr<Process> start_ffmpeg(const Ffmpeg::Job& job) {
  std::vector<std::string> arguments{
      "-hide_banner", "-nostdin", "-nostats", "-loglevel", "error", "-progress", "pipe:1",
      // Without -xerror, a file whose end does not fit on the disk counts as a success.
      "-xerror",
      // These make ffmpeg start with the first frame, and drop the half frame that we leave if we are killed.
      "-probesize", "32", "-fpsprobesize", "0", "-fflags", "+discardcorrupt", "-f",
      needs_matroska(job) ? "matroska" : "ivf", "-i", "pipe:0"};
  arguments.insert(arguments.end(), job.arguments.begin(), job.arguments.end());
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

// Turns "[libx264 @ 0x55d0c8] text" into "text".
std::string without_context(std::string line) {
  while (line.starts_with('[') && line.find("] ") != std::string::npos) line.erase(0, line.find("] ") + 2);
  return line;
}

// x265 and SVT-AV1 describe themselves whatever ffmpeg's log level is, as in "x265 [info]: text".
bool names_no_cause(std::string_view line) {
  return std::ranges::any_of(std::array{"[info]", "[warn", "Last message repeated"},
                             [&](const char* mark) { return line.find(mark) != line.npos; });
}

}  // namespace

Ffmpeg::Ffmpeg(Job job, const std::stop_token& abort)
    : job_(std::move(job)),
      process_(start_ffmpeg(job_)),
      on_abort_(abort, [this] { process_->kill(); }),
      watchdog_([this](const std::stop_token& stop) { watch(stop); }),
      reader_([this] { read_reports(); }) {}

Ffmpeg::~Ffmpeg() { process_->kill(); }

bool Ffmpeg::write(const VideoFrame& frame, std::int64_t slot) {
  ByteWriter header;
  const bool is_first = !header_written_;
  header_written_ = true;
  if (needs_matroska(job_)) {
    if (is_first) matroska::write_start(frame, job_.rate, job_.has_sound, header);
    const Duration time = from_seconds(static_cast<double>(slot) / job_.rate.fps());
    matroska::write_block_header(matroska::Track::kVideo, frame.bytes().size(), time, header);
  } else {
    if (is_first) ivf::write_start(frame, job_.rate, header);
    ivf::write_frame_header(frame.bytes().size(), slot, header);
  }
  return put(header, frame.bytes());
}

bool Ffmpeg::write_sound(SampleSpan samples, SoundDuration position) {
  assert(job_.has_sound && header_written_);
  ByteWriter header;
  matroska::write_block_header(matroska::Track::kSound, samples.size_bytes(), to_duration(position), header);
  return put(header, bytes_of(samples));
}

bool Ffmpeg::put(const ByteWriter& header, ByteSpan data) {
  refused_input_ = !process_->write(header.span()) || !process_->write(data);
  idle_seconds_ = 0;
  return !refused_input_;
}

std::optional<std::string> Ffmpeg::finish() {
  process_->close_input();
  reader_.join();
  const int exit_code = process_->wait();
  if (stalled_) return fmt::format("ffmpeg was stuck for {} s", job_.timeout.count());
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
    const bool is_complaint = !names_no_cause(line);
    line = without_context(std::move(line));
    if (job_.filter_line) line = job_.filter_line(std::move(line));
    if (is_complaint && complaints_.size() < kMaxComplaints) complaints_.push_back(std::move(line));
  }
}

// Counts its wake-ups instead of reading the clock, so that a suspended computer is not taken for a stall.
void Ffmpeg::watch(const std::stop_token& stop) {
  const std::chrono::seconds at_first = job_.reader_timeout.value_or(job_.timeout);
  while (idle_seconds_++ < (running_ ? job_.timeout : at_first).count()) {
    if (!sleep_until(Clock::now() + job_.watchdog_tick, stop)) return;
  }
  stalled_ = true;
  process_->kill();
}

}  // namespace framewire
