#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framewire/geometry.hpp"

namespace framewire::portal {

// The desktops whose portals need a treatment of their own.
enum class Desktop { kGnome, kKde, kOther };

enum class Answer { kGranted, kRefused, kFailed };  // numbered as by the portal

// One monitor or window. A portal need tell only its node.
struct GrantedStream {
  std::uint32_t node = 0;  // in PipeWire
  std::optional<Point> logical_origin{};
  Size logical_size{};
  std::string mapping_id{};  // names its region in libei
};

// What the user, or a restore token, has allowed.
struct Grant {
  Answer answer = Answer::kFailed;
  std::vector<GrantedStream> streams{};
  bool has_devices = false;
  bool has_clipboard = false;
  std::string restore_token{};  // gets the same share once more without asking; may be empty
};

}  // namespace framewire::portal
