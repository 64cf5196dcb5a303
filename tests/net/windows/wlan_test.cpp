// The streaming mode, against a stand-in for Windows' WLAN service.
#include "net/windows/wlan.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <functional>

namespace framewire::net {
namespace {

struct WlanService {
  struct Interface {
    bool is_connected = false;
    bool refuses = false;
    bool is_streaming = false;
    int requests = 0;
  };

  std::array<Interface, 3> interfaces{};  // an interface's GUID begins with its index
  bool runs = true;
  bool can_list = true;
  int handles = 0;
  int allocations = 0;
};

// The functions of the API have no argument that could carry the service.
WlanService& wlan_service() {
  static WlanService service;
  return service;
}

void* allocate_for_client(std::size_t bytes) {
  ++wlan_service().allocations;
  return std::calloc(1, bytes);
}

WlanService::Interface& interface_of(HANDLE handle, const GUID* id, WLAN_INTF_OPCODE opcode) {
  EXPECT_EQ(handle, &wlan_service());
  EXPECT_EQ(opcode, wlan_intf_opcode_media_streaming_mode);
  return wlan_service().interfaces.at(id->Data1);
}

const WlanApi kWlanStandIn{
    .open_handle = [](DWORD version, void*, DWORD*, HANDLE* handle) -> DWORD {
      EXPECT_EQ(version, 2U);
      if (!wlan_service().runs) return ERROR_SERVICE_NOT_ACTIVE;
      ++wlan_service().handles;
      *handle = &wlan_service();
      return ERROR_SUCCESS;
    },
    .close_handle = [](HANDLE, void*) -> DWORD {
      --wlan_service().handles;
      return ERROR_SUCCESS;
    },
    .enum_interfaces = [](HANDLE, void*, WLAN_INTERFACE_INFO_LIST** list) -> DWORD {
      if (!wlan_service().can_list) return ERROR_NOT_ENOUGH_MEMORY;
      const auto& interfaces = wlan_service().interfaces;
      *list = static_cast<WLAN_INTERFACE_INFO_LIST*>(
          allocate_for_client(sizeof **list + interfaces.size() * sizeof(WLAN_INTERFACE_INFO)));
      WLAN_INTERFACE_INFO* info = (*list)->InterfaceInfo;
      for (const WlanService::Interface& each : interfaces) {
        info->InterfaceGuid.Data1 = (*list)->dwNumberOfItems++;
        info->isState =
            each.is_connected ? wlan_interface_state_connected : wlan_interface_state_disconnected;
        ++info;
      }
      return ERROR_SUCCESS;
    },
    .query_interface = [](HANDLE handle, const GUID* id, WLAN_INTF_OPCODE opcode, void*, DWORD* size_bytes,
                          void** value, WLAN_OPCODE_VALUE_TYPE*) -> DWORD {
      *size_bytes = sizeof(BOOL);
      *value = allocate_for_client(sizeof(BOOL));
      *static_cast<BOOL*>(*value) = interface_of(handle, id, opcode).is_streaming ? TRUE : FALSE;
      return ERROR_SUCCESS;
    },
    .set_interface = [](HANDLE handle, const GUID* id, WLAN_INTF_OPCODE opcode, DWORD size_bytes, void* value,
                        void*) -> DWORD {
      EXPECT_EQ(size_bytes, sizeof(BOOL));
      WlanService::Interface& each = interface_of(handle, id, opcode);
      ++each.requests;
      if (each.refuses) return ERROR_ACCESS_DENIED;
      each.is_streaming = *static_cast<BOOL*>(value) != FALSE;
      return ERROR_SUCCESS;
    },
    .free_memory =
        [](void* memory) {
          --wlan_service().allocations;
          std::free(memory);
        }};

// Each sleep of the holder runs the next step of the test, and the last one stops the holder.
class WlanTest : public testing::Test, private Timer {
 protected:
  WlanTest() { service = {}; }

  void hold_through(std::vector<std::function<void()>> steps) {
    steps_ = std::move(steps);
    hold_streaming_mode(kWlanStandIn, *this, stop_.get_token());
    EXPECT_EQ(next_step_, steps_.size());
    EXPECT_EQ(service.handles, 0);
    EXPECT_EQ(service.allocations, 0);
    for (const WlanService::Interface& each : service.interfaces) EXPECT_FALSE(each.is_streaming);
  }

  WlanService& service = wlan_service();

 private:
  void sleep_until(TimePoint /*deadline*/, const std::stop_token& /*stop*/) override {
    steps_.at(next_step_++)();
    if (next_step_ == steps_.size()) stop_.request_stop();
  }

  std::vector<std::function<void()>> steps_;
  std::size_t next_step_ = 0;
  std::stop_source stop_;
};

TEST_F(WlanTest, HoldsEachConnectedInterfaceThatAgrees) {
  service.interfaces = {{{.is_connected = true, .refuses = true}, {}, {.is_connected = true}}};
  hold_through({[&] { EXPECT_TRUE(service.interfaces[2].is_streaming); },
                [&] { EXPECT_EQ(service.interfaces[2].requests, 1) << "the driver is not troubled again"; }});
  EXPECT_EQ(service.interfaces[1].requests, 0);
}

TEST_F(WlanTest, FollowsInterfacesThatConnectLaterOrAnew) {
  service.interfaces[0].is_connected = true;
  service.can_list = false;
  hold_through(
      {[&] { service.can_list = true; },
       [&] {
         EXPECT_TRUE(std::exchange(service.interfaces[0].is_streaming, false));
         service.interfaces[1].is_connected = true;
       },
       [&] { EXPECT_TRUE(service.interfaces[0].is_streaming && service.interfaces[1].is_streaming); }});
}

TEST_F(WlanTest, EndsAtOnceWithoutTheService) {
  service.runs = false;
  hold_through({});
}

}  // namespace
}  // namespace framewire::net
