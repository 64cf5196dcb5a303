#include "discovery/avahi/client.hpp"
#include "discovery/dns_sd.hpp"

namespace framewire::dns_sd {

const char* responder_name() { return "avahi-daemon"; }

void publish(const Service& service, const std::function<void(NameState)>& tell,
             const std::stop_token& stop) {
  // Declared before the client, whose callback sets the state.
  AvahiEntryGroupState state = AVAHI_ENTRY_GROUP_UNCOMMITED;
  avahi::Client client(stop);
  const avahi::Api& api = client.api();
  if (!client.run_until([&] { return client.is_running(); })) return;

  const auto set_state = [](AvahiEntryGroup*, AvahiEntryGroupState next, void* place) {
    *static_cast<AvahiEntryGroupState*>(place) = next;
  };
  AvahiEntryGroup* group = api.avahi_entry_group_new(client.get(), set_state, &state);
  if (!group) throw client.failure();

  AvahiStringList* text = nullptr;
  for (const auto& [key, value] : service.text) {
    text = api.avahi_string_list_add_pair(text, key.c_str(), value.c_str());
  }
  const std::shared_ptr<AvahiStringList> text_owner(text, api.avahi_string_list_free);
  const int added = api.avahi_entry_group_add_service_strlst(group, AVAHI_IF_UNSPEC, AVAHI_PROTO_UNSPEC, {},
                                                             service.name.c_str(), kServiceType, nullptr,
                                                             nullptr, service.address.port, text);
  if (added == AVAHI_ERR_COLLISION) return tell(NameState::kTaken);
  if (added < 0 || api.avahi_entry_group_commit(group) < 0) throw client.failure();
  tell(NameState::kProbing);

  const auto has_ended = [&] {
    return state == AVAHI_ENTRY_GROUP_COLLISION || state == AVAHI_ENTRY_GROUP_FAILURE || !client.is_running();
  };
  if (!client.run_until([&] { return state == AVAHI_ENTRY_GROUP_ESTABLISHED || has_ended(); })) return;
  if (!has_ended()) tell(NameState::kAnnounced);
  if (!client.run_until(has_ended)) return;
  if (state == AVAHI_ENTRY_GROUP_COLLISION) return tell(NameState::kTaken);
  // The daemon also drops the announcement when the computer's name changes, since that name is a part of it.
  throw Error("avahi-daemon has dropped the announcement");
}

}  // namespace framewire::dns_sd
