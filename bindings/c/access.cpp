#include "bindings/c/border.hpp"
#include "bindings/c/owned_list.hpp"
#include "bindings/c/server.hpp"

namespace framewire::c {
namespace {

class OwnedVisitors : public OwnedList<fw_visitors, fw_visitor> {
 public:
  void add(const ViewerInfo& viewer) {
    append({.id = keep(viewer.id),
            .name = keep(viewer.name),
            .address = keep(viewer.address),
            .code = "",
            .is_paired = viewer.is_paired ? 1 : 0,
            .has_control = viewer.control ? 1 : 0});
  }
  void add(const RequestInfo& request) {
    append({.id = keep(request.id),
            .name = keep(request.name),
            .address = keep(request.address),
            .code = keep(request.code),
            .wants_pairing = request.wants_pairing ? 1 : 0,
            .wants_control = request.wants_control ? 1 : 0});
  }
  void add(const PairedDevice& device) {
    append({.id = keep(device.id),
            .name = keep(device.name),
            .address = "",
            .code = "",
            .is_paired = 1,
            .has_control = device.control ? 1 : 0});
  }
};

using OwnedFoundServers = OwnedList<fw_found_servers, fw_found_server>;

template <typename Info>
std::unique_ptr<OwnedVisitors> visitors_of(const std::vector<Info>& infos) {
  auto visitors = std::make_unique<OwnedVisitors>();
  for (const Info& info : infos) visitors->add(info);
  return visitors;
}

}  // namespace

extern "C" {

FW_API fw_code fw_list_visitors(const fw_server* server, int32_t kind, const fw_visitors** visitors,
                                fw_message* error) {
  return hand_out(visitors, error, [&] {
    const AccessList list = required(server).access_list();
    if (kind == FW_REQUESTS) return visitors_of(list.requests);
    if (kind != FW_VIEWERS && kind != FW_ABSENT) throw UsageError("there is no such kind of visitor");
    return visitors_of(kind == FW_VIEWERS ? list.viewers : list.absent);
  });
}

FW_API fw_code fw_list_paired_devices(const fw_visitors** devices, fw_message* error) {
  return hand_out(devices, error, [] { return visitors_of(paired_devices()); });
}

FW_API void fw_release_visitors(const fw_visitors* visitors) {
  delete static_cast<const OwnedVisitors*>(visitors);
}

FW_API fw_code fw_allow(fw_server* server, const char* who, uint32_t flags, fw_message* error) {
  return guarded(error, [&] {
    if (flags > (FW_REMEMBER | FW_CONTROL))
      throw UsageError("a flag is set that this version of the library does not know");
    required(server).allow(&required(who),
                           {.control = (flags & FW_CONTROL) != 0, .remember = (flags & FW_REMEMBER) != 0});
  });
}

FW_API fw_code fw_kick(fw_server* server, const char* who, fw_message* error) {
  return guarded(error, [&] { required(server).kick(&required(who)); });
}

FW_API fw_code fw_renew_password(fw_server* server, fw_message* error) {
  return guarded(error, [&] { required(server).renew_password(); });
}

FW_API fw_code fw_forget_device(const char* name_or_id, fw_message* error) {
  return guarded(error, [&] { forget_device(&required(name_or_id)); });
}

FW_API fw_code fw_find_servers(int32_t duration_ms, const fw_stop* stop, const fw_found_servers** servers,
                               fw_message* error) {
  return hand_out(servers, error, [&] {
    auto list = std::make_unique<OwnedFoundServers>();
    for (const FoundServer& each : find_servers(timeout_of(duration_ms), token_of(stop)))
      list->append({list->keep(each.name), list->keep(each.address), each.is_framewire ? 1 : 0});
    return list;
  });
}

FW_API void fw_release_found_servers(const fw_found_servers* servers) {
  delete static_cast<const OwnedFoundServers*>(servers);
}

}  // extern "C"
}  // namespace framewire::c
