#include <array>
#include <utility>

#include "discovery/avahi/client.hpp"
#include "discovery/dns_sd.hpp"

namespace framewire::dns_sd {
namespace {

// The daemon allows each client 1024 objects, and every resolver is one.
constexpr int kMaxResolvers = 900;

struct Search {
  const avahi::Api* api = nullptr;
  AvahiClient* client = nullptr;
  int resolvers = 0;
  std::vector<Service> resolved;
};

std::string host_of(const avahi::Api& api, const AvahiAddress& address, AvahiIfIndex interface) {
  std::array<char, AVAHI_ADDRESS_STR_MAX> text{};
  const std::string host = api.avahi_address_snprint(text.data(), text.size(), &address);
  return host.starts_with("fe80:") ? host + '%' + std::to_string(interface) : host;
}

void on_resolved(AvahiServiceResolver* /*resolver*/, AvahiIfIndex interface, AvahiProtocol /*protocol*/,
                 AvahiResolverEvent event, const char* name, const char* /*type*/, const char* /*domain*/,
                 const char* /*host*/, const AvahiAddress* address, std::uint16_t port, AvahiStringList* text,
                 AvahiLookupResultFlags /*flags*/, void* context) noexcept {
  if (event != AVAHI_RESOLVER_FOUND || !name || !address) return;
  Search& search = *static_cast<Search*>(context);
  Service service{name, {host_of(*search.api, *address, interface), port}};
  for (; text; text = text->next) {
    const std::string pair(reinterpret_cast<const char*>(text->text), text->size);
    const std::size_t equals = pair.find('=');
    if (equals != std::string::npos) service.text[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  search.resolved.push_back(std::move(service));
}

void on_found(AvahiServiceBrowser* /*browser*/, AvahiIfIndex interface, AvahiProtocol protocol,
              AvahiBrowserEvent event, const char* name, const char* type, const char* domain,
              AvahiLookupResultFlags /*flags*/, void* context) noexcept {
  Search& search = *static_cast<Search*>(context);
  if (event != AVAHI_BROWSER_NEW || search.resolvers == kMaxResolvers) return;
  ++search.resolvers;
  search.api->avahi_service_resolver_new(search.client, interface, protocol, name, type, domain, protocol, {},
                                         on_resolved, &search);
}

}  // namespace

void browse(const std::function<void(std::vector<Service>)>& tell, const std::stop_token& stop) {
  Search search;  // declared before the client, whose callbacks fill it
  avahi::Client client(stop);
  search.api = &client.api();
  search.client = client.get();
  if (!client.api().avahi_service_browser_new(client.get(), AVAHI_IF_UNSPEC, AVAHI_PROTO_UNSPEC, kServiceType,
                                              nullptr, {}, on_found, &search)) {
    throw client.failure();
  }
  tell({});
  while (client.run_until([&] { return !search.resolved.empty(); })) tell(std::exchange(search.resolved, {}));
}

}  // namespace framewire::dns_sd
