#include <fmt/format.h>

#include <condition_variable>
#include <optional>
#include <utility>
#include <vector>

#include "discovery/windows/callback_context.hpp"
#include "discovery/windows/dns_api.hpp"
#include "framewire/error.hpp"
#include "net/local_host.hpp"
#include "os/timer.hpp"

namespace framewire::dns_sd {
namespace {

// Holds all that Windows may read until it has answered a request.
struct Registration {
  std::wstring name;
  std::wstring host;
  std::vector<std::wstring> keys;
  std::vector<std::wstring> values;
  std::vector<wchar_t*> key_pointers;
  std::vector<wchar_t*> value_pointers;
  DNS_SERVICE_INSTANCE instance{};
  DNS_SERVICE_REGISTER_REQUEST request{};

  std::mutex mutex;
  std::condition_variable answered;
  std::optional<DWORD> status;
  std::wstring given_name;  // Windows picks another name if ours is taken
};

void WINAPI on_answer(DWORD status, void* context, DNS_SERVICE_INSTANCE* instance) noexcept {
  if (const auto registration = CallbackContext<Registration>::find(context)) {
    const std::scoped_lock lock(registration->mutex);
    registration->status = status;
    if (instance && instance->pszInstanceName) registration->given_name = instance->pszInstanceName;
    registration->answered.notify_all();
  }
  if (instance) DnsApi().DnsServiceFreeInstance(instance);
}

void describe(const Service& service, Registration& out) {
  const std::string host = net::host_name();
  out.name = widened(service.name) + L'.' + service_domain();
  out.host = widened(host.substr(0, host.find('.'))) + L".local";
  for (const auto& [key, value] : service.text) {
    out.keys.push_back(widened(key));
    out.values.push_back(widened(value));
  }
  for (std::wstring& key : out.keys) out.key_pointers.push_back(key.data());
  for (std::wstring& value : out.values) out.value_pointers.push_back(value.data());
  out.instance = {.pszInstanceName = out.name.data(),
                  .pszHostName = out.host.data(),
                  .wPort = service.address.port,
                  .dwPropertyCount = static_cast<DWORD>(out.keys.size()),
                  .keys = out.key_pointers.data(),
                  .values = out.value_pointers.data()};
}

// Returns the final status of a call, after waiting for the callback if the call is pending.
DWORD await_answer(DWORD status_of_call, const std::shared_ptr<Registration>& registration) {
  if (status_of_call != kRequestPending) return status_of_call;
  std::unique_lock lock(registration->mutex);
  // The wait has no timeout, because Windows may read the request until it answers.
  registration->answered.wait(lock, [&] { return registration->status.has_value(); });
  return *std::exchange(registration->status, std::nullopt);
}

}  // namespace

const char* responder_name() { return "Windows' DNS Client service"; }

void publish(const Service& service, const std::function<void(NameState)>& tell,
             const std::stop_token& stop) {
  const DnsApi api;
  const auto registration = std::make_shared<Registration>();
  const CallbackContext context(registration);
  describe(service, *registration);
  registration->request = {.Version = DNS_QUERY_REQUEST_VERSION1,
                           .pServiceInstance = &registration->instance,
                           .pRegisterCompletionCallback = on_answer,
                           .pQueryContext = context.get()};
  const DWORD status_of_call = api.DnsServiceRegister(&registration->request, nullptr);
  tell(NameState::kProbing);
  const DWORD status = await_answer(status_of_call, registration);
  if (status != ERROR_SUCCESS) throw Error(fmt::format("Windows refuses to announce it (error {})", status));

  std::unique_lock lock(registration->mutex);
  const std::wstring given_name =
      registration->given_name.empty() ? registration->name : registration->given_name;
  lock.unlock();
  // A name that Windows picked is withdrawn, because the caller picks the next name and tells the user.
  const bool is_renamed = !given_name.starts_with(widened(service.name) + L'.');
  if (!is_renamed) {
    tell(NameState::kAnnounced);
    sleep_until(kNever, stop);
  }

  registration->name = given_name;
  registration->instance.pszInstanceName = registration->name.data();
  await_answer(api.DnsServiceDeRegister(&registration->request, nullptr), registration);
  if (is_renamed) tell(NameState::kTaken);
}

}  // namespace framewire::dns_sd
