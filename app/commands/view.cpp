#include <fmt/format.h>

#include <mutex>

#include "app/commands/commands.hpp"
#include "app/commands/stats.hpp"
#include "app/sound/player.hpp"
#include "app/window/window.hpp"
#include "base/log.hpp"
#include "framewire/error.hpp"
#include "framewire/password.hpp"

namespace framewire::app {
namespace {

bool ask_to_trust(const std::string& address, const std::string& fingerprint, Console& console) {
  if (!console.can_ask()) return false;
  console.say(fmt::format("{} is not known here yet. Its certificate has this fingerprint:", address));
  console.say("  " + fingerprint);
  const std::string answer = lowercase(console.ask(
      "Did `framewire serve` print the same? Trust and remember it [y/N]: ", Console::Answer::kShown));
  return answer == "y" || answer == "yes";
}

std::string ask_for_password(const std::string& address, Console& console) {
  if (!console.can_ask()) throw Error("there is no terminal to ask for the password on; use --password-file");
  return console.ask(fmt::format("Password for {}: ", address), Console::Answer::kHidden);
}

ReceiverOptions receiver_options(const ViewCommand& command, Window& window, const Context& context) {
  ReceiverOptions options = context.logged(command.receiver);
  options.allocate = [&window](Size size) { return window.allocate(size); };
  const std::string& address = command.receiver.address;
  Console& console = context.console;
  options.trust = [&](const std::string& fingerprint) { return ask_to_trust(address, fingerprint, console); };
  options.password = [&] { return ask_for_password(address, console); };
  if (command.password_file) {
    options.password = [password = read_password_file(*command.password_file)] { return password; };
  }
  return options;
}

// What the window's thread tells the one that reports.
class ShownFrames {
 public:
  struct Totals {
    std::uint64_t shown = 0;
    Duration show_time{};
  };

  void count(Duration time) {
    const std::scoped_lock lock(mutex_);
    ++totals_.shown;
    totals_.show_time += time;
  }
  Totals stats() const {
    const std::scoped_lock lock(mutex_);
    return totals_;
  }

 private:
  mutable std::mutex mutex_;
  Totals totals_;
};

Meter receiver_meter(const Feed& receiver) {
  return meter_of(receiver, [](const FeedStats& before, const FeedStats& now, Reading& reading) {
    const std::uint64_t frames = now.frames - before.frames;
    const double fps = reading.per_second(frames);
    const double decode_ms = ms_each(now.grab_time - before.grab_time, frames);
    const double mbit_per_s = reading.mbit_per_s(now.received_bytes - before.received_bytes);
    reading.add(
        fmt::format("received {:.0f} fps, decode {:.2f} ms, {:.1f} Mbit/s", fps, decode_ms, mbit_per_s),
        {{"received_fps", fps}, {"decode_ms", decode_ms}, {"received_mbit_per_s", mbit_per_s}});
  });
}

Meter window_meter(const ShownFrames& frames) {
  return meter_of(
      frames, [](const ShownFrames::Totals& before, const ShownFrames::Totals& now, Reading& reading) {
        const double fps = reading.per_second(now.shown - before.shown);
        const double draw_ms = ms_each(now.show_time - before.show_time, now.shown - before.shown);
        reading.add(fmt::format("shown {:.0f} fps, draw {:.2f} ms", fps, draw_ms),
                    {{"shown_fps", fps}, {"draw_ms", draw_ms}});
      });
}

Meter player_meter(const SoundPlayer& player) {
  return [&player](Reading& reading) {
    const std::optional<Speaker::Stats> stats = player.stats();
    const double buffer_ms = stats ? to_ms(stats->buffered) : 0;
    const std::uint64_t gaps = stats ? stats->underruns : 0;
    reading.add(stats ? fmt::format("sound buffer {:.0f} ms, {} gaps", buffer_ms, gaps) : "",
                {{"sound_playing", stats.has_value()}, {"sound_buffer_ms", buffer_ms}, {"sound_gaps", gaps}});
  };
}

}  // namespace

void run(const ViewCommand& command, const Context& context) {
  // A wrong address and a missing display are both found before the user is asked anything.
  const std::string& address = command.receiver.address;
  check_options(command.receiver);
  Window window(address + " - framewire", command.fullscreen);
  Log(context.log).debug("connecting to {}", address);
  Receiver receiver(receiver_options(command, window, context));

  // With a picture at hand, the window opens at its size.
  FrameReader(receiver).next(300ms);

  // The receiver's thread wakes this one directly, which a listener in between would delay.
  FrameReader reader(receiver, {}, [&] { window.wake(); });
  window.wake();
  ShownFrames frames;
  bool muted = command.muted;
  SoundPlayer player(receiver, muted, Log(context.log));
  const StatsReporter stats(context, {status_meter(receiver), receiver_meter(receiver), window_meter(frames),
                                      player_meter(player)});
  const std::stop_token interrupt = context.interrupts.defer();
  const std::stop_callback wake_on_interrupt(interrupt, [&] { window.wake(); });

  std::optional<Status> told;
  Frame frame;  // kept for when the window is resized or the message changes
  while (window.wait() && !interrupt.stop_requested()) {
    if (const Status status = receiver.status(); status != told) {
      throw_if_ended(receiver);
      window.set_message(trouble_of(status));
      window.set_blank(status.code == ErrorCode::kShareEnded);
      told = status;
    }
    if (window.take_mute_key()) {
      muted = !muted;
      player.set_muted(muted);
    }
    window.set_remark(muted && receiver.sound_status().offered ? "muted" : "");
    receiver.set_resting(window.is_minimised());
    std::optional<Frame> next = reader.next(0ms);
    if (next) frame = std::move(*next);

    const TimePoint start = Clock::now();
    window.present(view_of(frame), next ? Region(frame.dirty) : Region{});
    if (next) frames.count(Clock::now() - start);
  }
}

}  // namespace framewire::app
