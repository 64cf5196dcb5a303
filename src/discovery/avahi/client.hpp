#pragma once

#include <avahi-client/client.h>
#include <avahi-client/lookup.h>
#include <avahi-client/publish.h>
#include <avahi-common/error.h>
#include <avahi-common/simple-watch.h>

#include <functional>
#include <memory>
#include <stop_token>

#include "os/imported_library.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::dns_sd::avahi {

struct Api : ImportedLibrary<> {
  Api() : ImportedLibrary("Avahi's client library", {"libavahi-client.so.3"}) {}

  FRAMEWIRE_IMPORT(avahi_strerror);
  FRAMEWIRE_IMPORT(avahi_address_snprint);
  FRAMEWIRE_IMPORT(avahi_string_list_add_pair);
  FRAMEWIRE_IMPORT(avahi_string_list_free);
  FRAMEWIRE_IMPORT(avahi_simple_poll_new);
  FRAMEWIRE_IMPORT(avahi_simple_poll_free);
  FRAMEWIRE_IMPORT(avahi_simple_poll_get);
  FRAMEWIRE_IMPORT(avahi_simple_poll_iterate);
  FRAMEWIRE_IMPORT(avahi_client_new);
  FRAMEWIRE_IMPORT(avahi_client_free);
  FRAMEWIRE_IMPORT(avahi_client_errno);
  FRAMEWIRE_IMPORT(avahi_client_get_state);
  FRAMEWIRE_IMPORT(avahi_entry_group_new);
  FRAMEWIRE_IMPORT(avahi_entry_group_add_service_strlst);
  FRAMEWIRE_IMPORT(avahi_entry_group_commit);
  FRAMEWIRE_IMPORT(avahi_service_browser_new);
  FRAMEWIRE_IMPORT(avahi_service_resolver_new);
};

// A connection to avahi-daemon, which owns all groups, browsers and resolvers that are made on it. Their
// callbacks run inside run_until(). The methods throw Error.
class Client {
 public:
  explicit Client(std::stop_token stop);

  const Api& api() const { return api_; }
  AvahiClient* get() const { return client_.get(); }
  bool is_running() const { return api_.avahi_client_get_state(get()) == AVAHI_CLIENT_S_RUNNING; }

  // Runs the event loop until `condition` holds. Returns false on a stop.
  bool run_until(const std::function<bool()>& condition);
  // Makes an Error from the daemon's last error code.
  Error failure() const;

 private:
  Api api_;
  std::stop_token stop_;
  Descriptor stopped_;
  std::shared_ptr<AvahiSimplePoll> loop_;
  std::shared_ptr<AvahiClient> client_;
};

}  // namespace framewire::dns_sd::avahi
