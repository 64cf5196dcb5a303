#include <fmt/format.h>

#include <system_error>

#include "app/commands/source.hpp"
#include "app/dated_name.hpp"
#include "app/values.hpp"
#include "base/bytes.hpp"
#include "framewire/error.hpp"
#include "framewire/observer.hpp"
#include "framewire/png.hpp"
#include "os/config_folder.hpp"
#include "os/system_error.hpp"
#include "os/user_file.hpp"

namespace framewire::app {
namespace {

constexpr auto kTimeout = 10s;
// For a display that does not answer. It is shorter, since opening the capture has waited for that already.
constexpr auto kSilenceTimeout = 4s;

Frame first_frame(const Feed& feed, FrameReader& reader, bool waits) {
  const auto timeout = feed.status().code == ErrorCode::kDisplaySilent ? kSilenceTimeout : kTimeout;
  for (const TimePoint deadline = waits ? kNever : Clock::now() + timeout; Clock::now() < deadline;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (std::optional<Frame> frame = reader.next(left)) return std::move(*frame);
  }
  const std::string reason = feed.status().reason;
  throw Error(fmt::format("no picture came in {} s: {}", timeout.count(),
                          reason.empty() ? "run `framewire doctor` to see why" : reason));
}

// A server sends photos lossy at first, and exact once they stand still. A screen that keeps moving is saved
// as it is.
Frame exact_frame(const Feed& feed) {
  Observer observer(feed);
  try {
    return observer.settled({.quiet = 0ms, .timeout = 2s});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kTimedOut) throw;
    return observer.latest();
  }
}

void save(const std::filesystem::path& path, ByteSpan png) {
  try {
    save_file(path, png);
  } catch (const std::system_error& error) {
    throw Error(
        fmt::format("cannot write {}: {}; choose another place", to_utf8(path), message_of(error.code())));
  }
}

}  // namespace

void run(const ShotCommand& command, const Context& context) {
  const bool to_stdout = command.file == "-";
  const FrameSource source(command.source, context);
  const StatsReporter stats(context, {status_meter(source.feed()), source.meter()},
                            to_stdout ? StatsReporter::Stdout::kTaken : StatsReporter::Stdout::kFree);
  FrameReader reader(source.feed());
  Frame frame = first_frame(source.feed(), reader, context.waits);
  if (!command.source.from.receiver.address.empty()) frame = exact_frame(source.feed());
  const std::vector<std::uint8_t> png = encode_png(frame);
  context.interrupts.defer(3s, ShotCommand::kLoss);
  if (to_stdout) {
    context.console.write_data({reinterpret_cast<const char*>(png.data()), png.size()});
  } else {
    const std::string name = to_utf8(command.file);
    save(holds_date(name) ? parse_path(unused_dated_name(name, std::chrono::system_clock::now()))
                          : command.file,
         png);
  }
  context.interrupts.defer();
}

}  // namespace framewire::app
