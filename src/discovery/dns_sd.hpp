#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>

#include "base/time.hpp"
#include "net/address.hpp"

// The system's DNS-SD service, which each platform folder reaches. Both calls throw Error if it is missing or
// goes away, and can hang if it does.
namespace framewire::dns_sd {

// That of all VNC servers, so that other viewers list ours.
inline constexpr const char* kServiceType = "_rfb._tcp";

// The keys of the TXT record.
inline constexpr const char* kProgramKey = "program";
inline constexpr const char* kProgramName = "framewire";
inline constexpr const char* kAddressKey = "address";  // of a server that listens on only one

struct Service {
  std::string name;
  net::Address address;  // publish() takes only its port
  std::map<std::string, std::string> text;
};

enum class Outcome { kStopped, kNameTaken };

// Announces the service until it returns.
Outcome publish(const Service& service, const std::stop_token& stop);

// Gives `take` each address of each service, until that returns false, the deadline or a stop.
void browse(const std::function<bool(const Service&)>& take, TimePoint deadline, const std::stop_token& stop);

}  // namespace framewire::dns_sd
