#include "app/commands/remote.hpp"

#include <fmt/format.h>

#include "app/commands/wait.hpp"
#include "base/text.hpp"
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
  options.trust = [&](const std::string& fingerprint) {
    return ask_to_trust(remote.receiver.address, fingerprint, context.console);
  };
  options.password = [&] {
    if (password.empty()) password = ask_for_password(remote, context.console);
    return password;
  };

  std::unique_ptr<Receiver> receiver;
  wait_until_it_works(context, [&] { receiver = std::make_unique<Receiver>(options); });
  return receiver;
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
  });
}

}  // namespace framewire::app
