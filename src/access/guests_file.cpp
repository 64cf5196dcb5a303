#include "access/guests_file.hpp"

#include "framewire/error.hpp"
#include "os/config_folder.hpp"

namespace framewire::access {
namespace {

using FileClock = std::filesystem::file_time_type::clock;

}  // namespace

PairedDevices GuestsFile::load(Duration longest_absence) const try {
  std::error_code failure;
  if (!is_kept() || last_write_time(path_, failure) < FileClock::now() - longest_absence) return {};
  return load_devices(path_);
} catch (const Error& error) {
  log_.warn("{}", error.what());
  return {};
}

void GuestsFile::store(const PairedDevices& guests) try {
  if (!is_kept()) return;
  const std::string text = format_devices(guests);
  if (text != stored_text_) write_private_file(path_, text);
  stored_text_ = text;
} catch (const Error& error) {
  // An old file could let in someone who has just been sent away.
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
  stored_text_.clear();
  log_.warn("{}", error.what());
}

void GuestsFile::note_presence() const {
  std::error_code ignored;
  last_write_time(path_, FileClock::now(), ignored);
}

}  // namespace framewire::access
