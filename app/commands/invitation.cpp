#include "app/commands/invitation.hpp"

#include <fmt/format.h>

#include "framewire/credentials.hpp"
#include "os/config_folder.hpp"
#include "os/timer.hpp"

namespace framewire::app {
namespace {

// After a wipe, the terminal needs this long to draw, and the desktop to show the result.
constexpr Duration kTimeToRedraw = 400ms;

bool has_other_output(const ServeCommand& command) {
  return !command.ndi.name.empty() || !command.recorder.target.empty();
}

}  // namespace

Invitation::Invitation(const ServeCommand& command, Console& console) : command_(command), console_(console) {
  if (command.server.one_time_passwords && console.is_quiet()) {
    throw UsageError("with --quiet nobody would learn the one-time password: leave one of them out");
  }
  must_hide_passwords_ =
      console.can_clear_screen() && has_other_output(command) && !command.server.one_time_passwords;
}

void Invitation::show(const std::vector<std::string>& shared, const Server& server) {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::string> open = lines(server, !must_hide_passwords_);
  const std::vector<std::string> wiped = lines(server, false);
  for (const auto* part : {&shared, &open}) {
    for (const std::string& line : *part) console_.say(line);
  }
  if (open == wiped || console_.is_quiet() || !console_.can_clear_screen()) return;
  lines_after_wipe_ = shared;
  lines_after_wipe_.insert(lines_after_wipe_.end(), wiped.begin(), wiped.end());
}

void Invitation::wipe_passwords() {
  const std::scoped_lock lock(mutex_);
  must_hide_passwords_ = console_.can_clear_screen();
  if (lines_after_wipe_.empty()) return;
  console_.clear_screen();
  for (const std::string& line : lines_after_wipe_) console_.say(line);
  lines_after_wipe_.clear();
  sleep_until(Clock::now() + kTimeToRedraw);
}

void Invitation::prepare_for_output() {
  if (!has_other_output(command_)) return;
  if (command_.server.one_time_passwords && console_.can_clear_screen() && console_.can_ask()) {
    console_.ask("Note the password, and press Enter to wipe it and begin: ", Console::Answer::kHidden);
  }
  wipe_passwords();
}

std::string Invitation::describe(const std::string& password,
                                 const std::optional<std::filesystem::path>& file, bool is_shown) const {
  if (file) return "the one in " + to_utf8(*file);
  if (is_shown) return password;
  return command_.server.one_time_passwords ? "hidden from viewers"
                                            : "hidden from viewers; `framewire credentials` shows it";
}

std::vector<std::string> Invitation::lines(const Server& server, bool with_passwords) const {
  const ServerInfo info = server.info();
  const bool insecure = command_.server.insecure;
  std::vector<std::string> text;
  const auto add = [&text](std::string_view label, const std::string& value) {
    if (!value.empty()) text.push_back(fmt::format("  {:<13}{}", label, value));
  };

  text.push_back(
      insecure
          ? fmt::format("Serving with no TLS and no password: anyone who can reach this address can watch{}.",
                        command_.server.control ? " and control" : "")
          : fmt::format("Serving over TLS{}. To watch:",
                        command_.ndi.name.empty() ? "" : ", and as NDI, which no password protects"));
  // Shells read the brackets of an IPv6 address as a pattern.
  const std::string_view quote = info.address.starts_with('[') ? "\"" : "";
  add("Viewer:", fmt::format("framewire view {0}{1}{0} {2}", quote, info.address,
                             insecure ? "--insecure" : "--fingerprint " + info.fingerprint));
  if (!insecure) add("Password:", describe(info.password, command_.password_file, with_passwords));
  if (!insecure && command_.server.control) {
    add("To control:", describe(info.control_password, command_.control_password_file, with_passwords));
  }
  add("Browser:", info.web_url);
  add("Name:", server.announced_name());
  if (insecure) return text;

  add("Fingerprint:", grouped_fingerprint(info.fingerprint));
  add("TigerVNC:", "it should show pin-sha256:" + info.key_pin);
  if (info.certificate_file.empty()) return text;
  add("Other VNC:", "give it a copy of " + to_utf8(info.certificate_file));
  if (!info.web_url.empty())
    text.emplace_back(
        "A browser will warn of the certificate. Go on if its details show the same fingerprint.");
  return text;
}

}  // namespace framewire::app
