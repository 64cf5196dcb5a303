#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "framewire/receiver.hpp"
#include "obs/settings.hpp"

namespace framewire::obs {

// Keeps one OBS source connected to the server in its settings. A thread of its own does all that can take
// time, so no method waits.
class Connection {
 public:
  struct Report {
    std::string text;                 // for people; parts of it are a stranger's
    std::string offered_fingerprint;  // of a server that is not trusted yet

    friend bool operator==(const Report&, const Report&) = default;
  };

  // `on_report` is called on another thread when report() has changed.
  Connection(obs_source_t* source, std::function<void()> on_report);

  // A refusal is final until this is called, so that a wrong password is not tried again and again.
  void set_settings(const Settings& settings);
  // The same, but a refusal stays final if nothing has changed.
  void change_settings(const Settings& settings);
  void set_fps(double fps);
  void set_shown(bool shown);
  Report report() const;

 private:
  void restart_locked();
  void run(const std::stop_token& stop);
  void keep_connected(const Settings& settings, const std::stop_token& stop);
  void play_while_shown(const Receiver& receiver, const std::stop_token& stop);
  void set_report(const Report& report);

  obs_source_t* source_;
  std::function<void()> on_report_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Settings settings_;
  bool must_start_ = false;
  bool is_refused_ = false;
  std::stop_source attempt_;  // ends the work for the settings before
  bool is_shown_ = false;
  Report report_;
  std::jthread thread_;
};

}  // namespace framewire::obs
