#include "discovery/finder.hpp"

#include <algorithm>

#include "base/unicode.hpp"
#include "discovery/responder_call.hpp"
#include "discovery/server_name.hpp"
#include "os/abandonable.hpp"

namespace framewire {
namespace {

constexpr std::size_t kMaxAddressesOfServer = 4;
constexpr Duration kLookUpTime = 1500ms;

// A computer also hears its own servers on loopback, but that address is of no use to pass on.
int rank_of(const net::Address& address) {
  if (net::is_loopback(address.host)) return 2;
  return address.host.find(':') == std::string::npos ? 0 : 1;
}

std::string text_value(const dns_sd::Service& service, const char* key) {
  const auto found = service.text.find(key);
  return found == service.text.end() ? "" : found->second;
}

// The search ends early once `wanted_name` has an address of the best rank.
ServerList collect(const std::string& wanted_name, Duration duration, const std::stop_token& stop) {
  constexpr Duration kTimeToEnd = 100ms;
  const TimePoint start = Clock::now();
  dns_sd::ResponderCall<std::vector<dns_sd::Service>> call(dns_sd::browse, kTimeToEnd);
  auto services = call.next(start + dns_sd::kFirstAnswerTimeout, stop);
  if (!services && !stop.stop_requested()) throw dns_sd::no_answer();

  ServerList list;
  for (; services; services = call.next(start + duration, stop)) {
    for (const dns_sd::Service& service : *services) list.add(service);
    const ServerList::Entry* wanted = list.find(wanted_name);
    if ((wanted && rank_of(wanted->addresses.front()) == 0) || Clock::now() >= start + duration) break;
  }
  if (stop.stop_requested()) throw cancelled();
  return list;
}

}  // namespace

void ServerList::add(const dns_sd::Service& service) {
  net::Address address = service.address;
  if (const std::string only = text_value(service, dns_sd::kAddressKey); net::is_ip_address(only)) {
    // An address with a zone is of no use here, since the zone names an interface of the other computer.
    if (only.find('%') == std::string::npos) address.host = only;
  }
  const std::string key = search_key(service.name);
  if (key.empty() || address.port == 0 || !net::is_ip_address(address.host)) return;
  if (entries_.size() == kMaxServers && !entries_.contains(key)) return;

  auto& [server, addresses] = entries_[key];
  if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
  std::ranges::stable_sort(addresses, {}, rank_of);
  addresses.resize(std::min(addresses.size(), kMaxAddressesOfServer));
  server = {.name = plain_line(service.name),
            .address = addresses.front().text(),
            .is_framewire = text_value(service, dns_sd::kProgramKey) == dns_sd::kProgramName &&
                            as_server_name(service.name).has_value()};
}

std::vector<FoundServer> ServerList::servers() const {
  std::vector<FoundServer> list;
  list.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) list.push_back(entry.server);
  return list;
}

const ServerList::Entry* ServerList::find(std::string_view name) const {
  const auto found = entries_.find(search_key(name));
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<net::Address> look_up_server(const std::string& name, const std::stop_token& stop) {
  const ServerList list = collect(name, kLookUpTime, stop);
  const ServerList::Entry* entry = list.find(name);
  return entry ? entry->addresses : std::vector<net::Address>{};
}

std::vector<FoundServer> find_servers(std::chrono::milliseconds duration, const std::stop_token& stop) {
  return collect("", std::min<std::chrono::milliseconds>(duration, 24h), stop).servers();
}

}  // namespace framewire
