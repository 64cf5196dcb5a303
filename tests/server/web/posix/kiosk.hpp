#pragma once

#include <unistd.h>

#include "support/posix/process.hpp"

namespace framewire::test {

// Chromium or Firefox, filling a display that has a window manager. The browser can reach only this computer.
class Kiosk {
 public:
  Kiosk(const std::string& program, const std::string& url, Variables variables) {
    const std::string profile = home_ / "profile";
    std::filesystem::create_directory(profile);
    std::vector<std::string> command{"chromium",
                                     "--kiosk",
                                     "--test-type",
                                     "--no-first-run",
                                     "--disable-gpu",
                                     "--disable-dev-shm-usage",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--no-proxy-server",
                                     "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                     "--user-data-dir=" + profile};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    if (program == "firefox") {
      write_file(profile + "/user.js", kFirefoxSettings);
      command = {"firefox-esr", "--kiosk", "--no-remote", "--profile", profile};
    }
    command.push_back(url);
    variables["HOME"] = home_.path();
    variables["TMPDIR"] = home_.path();
    process_.emplace(command, variables);
    command.back() = "about:blank";
    open_tab_ = [=] { run(command, variables); };
  }

  void open_other_tab() const { open_tab_(); }
  Process& process() { return *process_; }

 private:
  static constexpr const char* kFirefoxSettings = R"(
    user_pref("network.dns.disabled", true);
    user_pref("network.proxy.type", 0);
    user_pref("network.captive-portal-service.enabled", false);
    user_pref("network.connectivity-service.enabled", false);
    user_pref("browser.aboutwelcome.enabled", false);
    user_pref("browser.preonboarding.enabled", false);
    user_pref("browser.shell.checkDefaultBrowser", false);
    user_pref("browser.startup.homepage_override.mstone", "ignore");
    user_pref("datareporting.policy.dataSubmissionEnabled", false);
    user_pref("termsofuse.bypassNotification", true);
  )";

  TempFolder home_;
  std::optional<Process> process_;
  std::function<void()> open_tab_;
};

}  // namespace framewire::test
