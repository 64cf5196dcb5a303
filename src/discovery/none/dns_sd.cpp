#include "discovery/dns_sd.hpp"

#include "framewire/error.hpp"

namespace framewire::dns_sd {

constexpr const char* kLeftOut = "this build leaves out Avahi";

Outcome publish(const Service& /*service*/, const std::stop_token& /*stop*/) { throw Error(kLeftOut); }

void browse(const std::function<bool(const Service&)>& /*take*/, TimePoint /*deadline*/,
            const std::stop_token& /*stop*/) {
  throw Error(kLeftOut);
}

}  // namespace framewire::dns_sd
