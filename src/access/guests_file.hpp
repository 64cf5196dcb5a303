#pragma once

#include <filesystem>
#include <string>

#include "access/paired_devices.hpp"
#include "base/log.hpp"
#include "base/time.hpp"

namespace framewire::access {

// Hands the guests that a host has allowed from one server of a share on to the next. The file has the format
// of the paired devices. With an empty path nothing is kept. Failures go to the log.
class GuestsFile {
 public:
  GuestsFile(std::filesystem::path path, Log log) : path_(std::move(path)), log_(std::move(log)) {}

  bool is_kept() const { return !path_.empty(); }
  // Gives nobody if no guest has been present for that long.
  PairedDevices load(Duration longest_absence) const;
  void store(const PairedDevices& guests);
  // The file's time tells the next server when a guest was last here.
  void note_presence() const;

 private:
  std::filesystem::path path_;
  Log log_;
  std::string stored_text_;
};

}  // namespace framewire::access
