#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "net/address.hpp"

// The system's DNS-SD responder, as each platform folder reaches it. publish() and browse() throw Error if
// the responder is missing or goes away, and they hang if the responder hangs. So they are called through a
// ResponderCall.
namespace framewire::dns_sd {

// The service type of all VNC servers, so that other viewers list our servers too.
inline constexpr const char* kServiceType = "_rfb._tcp";

// The keys of the TXT record.
inline constexpr const char* kProgramKey = "program";
inline constexpr const char* kProgramName = "framewire";
inline constexpr const char* kAddressKey = "address";  // set by a server that listens on only one address

struct Service {
  std::string name;
  net::Address address;  // publish() takes only its port
  std::map<std::string, std::string> text;
};

enum class NameState {
  kProbing,  // the responder has taken the service, and asks the network whether its name is free
  kAnnounced,
  kTaken,
};

// The responder's name for messages, such as "avahi-daemon".
const char* responder_name();

// Announces the service, and passes each new state to `tell`. Returns on a stop, or after telling kTaken.
void publish(const Service& service, const std::function<void(NameState)>& tell, const std::stop_token& stop);

// Passes each address of each service to `tell`, until a stop. As soon as the search has begun, `tell` gets
// an empty list, which shows that the responder answers.
void browse(const std::function<void(std::vector<Service>)>& tell, const std::stop_token& stop);

}  // namespace framewire::dns_sd
