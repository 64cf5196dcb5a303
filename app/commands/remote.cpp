#include "app/commands/remote.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

#include "app/commands/readout.hpp"
#include "app/commands/wait.hpp"
#include "base/text.hpp"
#include "framewire/credentials.hpp"
#include "framewire/password.hpp"

namespace framewire::app {
namespace {

// A server slows an address down after four wrong passwords.
constexpr int kPasswordTries = 3;

bool ask_to_trust(const std::string& address, const std::string& fingerprint, Console& console) {
  if (!console.can_ask()) return false;
  console.say_even_if_quiet(
      fmt::format("{} is not known here yet. Its certificate has this fingerprint:", address));
  console.say_even_if_quiet("  " + grouped_fingerprint(fingerprint));
  std::string_view question = "Did `framewire serve` print the same? Trust and remember it [y/N]: ";
  while (true) {
    const std::string answer = lowercase(boost::trim_copy(console.ask(question, Console::Answer::kShown)));
    if (answer == "y" || answer == "yes") return true;
    if (answer.empty() || answer == "n" || answer == "no") return false;
    question = "Type y or n: ";
  }
}

std::string ask_for_password(const RemoteOptions& remote, Console& console) {
  if (!console.can_ask()) {
    throw Error(fmt::format("there is no terminal to ask for the password on; use {}password-file",
                            remote.option_prefix));
  }
  return console.ask(fmt::format("Password for {}: ", remote.receiver.address), Console::Answer::kHidden);
}

}  // namespace

std::unique_ptr<Receiver> connect_to_server(const RemoteOptions& remote, const Context& context) {
  ReceiverOptions options = context.logged(remote.receiver);
  std::string password = remote.password_file ? read_password_file(*remote.password_file) : "";
  options.recalls_password = !remote.password_file && !options.remembers_password;
  options.trust = [&](const std::string& fingerprint) {
    return ask_to_trust(remote.receiver.address, fingerprint, context.console);
  };
  options.password = [&] {
    if (password.empty()) password = ask_for_password(remote, context.console);
    return password;
  };
  options.should_retry = retry_policy(context);

  for (int tries = 1;; ++tries) {
    try {
      return std::make_unique<Receiver>(options);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kWrongPassword || remote.password_file || tries == kPasswordTries) throw;
    }
    context.console.say_even_if_quiet("That password is wrong.");
    password.clear();
  }
}

Meter receiver_meter(const Receiver& receiver) {
  return meter_of(receiver, [](const FeedStats& before, const FeedStats& now, Reading& reading) {
    const std::uint64_t frames = now.frames - before.frames;
    const double fps = reading.per_second(frames);
    const double decode_ms = ms_each(now.grab_time - before.grab_time, frames);
    const double mbit_per_s = reading.mbit_per_s(now.received_bytes - before.received_bytes);
    reading.add(
        fmt::format("received {:.0f} fps, decode {:.2f} ms, {:.1f} Mbit/s", fps, decode_ms, mbit_per_s),
        {{"received_fps", fps}, {"decode_ms", decode_ms}, {"received_mbit_per_s", mbit_per_s}});
    const std::uint64_t timed_frames = now.timed_frames - before.timed_frames;
    const double delay_ms = ms_each(now.delay - before.delay, timed_frames);
    reading.add(timed_frames > 0 ? fmt::format("delay {:.0f} ms", delay_ms) : "", {{"delay_ms", delay_ms}});
    reading.add(now.link.holds_quality_down ? kSlowLinkText : "",
                {{"link_mbit_per_s", now.link.bytes_per_second * 8 / 1e6},
                 {"link_round_trip_ms", to_ms(now.link.round_trip)},
                 {"link_holds_quality_down", now.link.holds_quality_down}});
  });
}

}  // namespace framewire::app
