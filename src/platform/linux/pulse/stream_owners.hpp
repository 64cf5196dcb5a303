#pragma once

#include <map>
#include <vector>

#include "platform/linux/pulse/survey.hpp"

namespace framewire::pulse {

// Finds the process behind a stream. A sandbox numbers its processes afresh, so the id that a stream claims
// may be that of a stranger here, or of one in another sandbox.
class StreamOwners {
 public:
  StreamOwners() { look(); }

  // Our ids of all the processes that could have made this claim. Usually there is just one.
  std::vector<std::uint32_t> candidates_for(const ProcessClaim& claim);

 private:
  void look();

  // For our id of each process, the id that the process has for itself.
  std::map<std::uint32_t, std::uint32_t> own_ids_;
};

}  // namespace framewire::pulse
