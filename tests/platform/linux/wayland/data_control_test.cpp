// Which protocol the clipboard takes. Debian's sway has only wlr-data-control, so a stand-in offers the rest.
#include <data-control-server.h>
#include <wayland-server.h>
#include <xdg-output-server.h>

#include "base/handle.hpp"
#include "control/clipboard_thread.hpp"
#include "os/posix/waiter.hpp"
#include "platform/platform.hpp"
#include "support/messages.hpp"
#include "support/posix/scoped_variables.hpp"
#include "support/posix/xvfb.hpp"

namespace framewire::test {
namespace {

// It offers these globals. Only ext-data-control works: its clipboard and its primary selection each hold a
// text.
class ClipboardCompositor {
 public:
  explicit ClipboardCompositor(const std::vector<const char*>& globals) {
    wl_display_add_socket(display_.get(), socket_path().c_str());
    wl_display_init_shm(display_.get());
    offer(zxdg_output_manager_v1_interface);
    offer(wl_seat_interface);
    for (const char* name : globals) {
      wl_interface& interface = interfaces_.emplace_back(ext_data_control_manager_v1_interface);
      interface.name = name;
      offer(interface);
    }
    thread_ = std::jthread([this](const std::stop_token& stop) {
      wl_event_loop* const loop = wl_display_get_event_loop(display_.get());
      for (const Waiter waiter(stop); waiter.wait(kNever, wl_event_loop_get_fd(loop));) {
        wl_event_loop_dispatch(loop, 0);
        wl_display_flush_clients(display_.get());
      }
      wl_display_destroy_clients(display_.get());
    });
  }

  std::string socket_path() const { return folder_ / "wayland"; }

 private:
  static void release(wl_client*, wl_resource* resource) { wl_resource_destroy(resource); }

  void offer(const wl_interface& interface) {
    wl_global_create(display_.get(), &interface, interface.version, const_cast<wl_interface*>(&interface),
                     bind);
  }

  static void bind(wl_client* client, void* data, std::uint32_t version, std::uint32_t id) {
    static constexpr struct ext_data_control_manager_v1_interface kManager = {.get_data_device = make_device,
                                                                              .destroy = release};
    static constexpr struct zxdg_output_manager_v1_interface kLayouts = {.destroy = release};
    const auto* interface = static_cast<const wl_interface*>(data);
    wl_resource* const resource = wl_resource_create(client, interface, static_cast<int>(version), id);
    const std::string_view name = interface->name;
    if (name == "ext_data_control_manager_v1")
      wl_resource_set_implementation(resource, &kManager, nullptr, nullptr);
    if (name == "zxdg_output_manager_v1")
      wl_resource_set_implementation(resource, &kLayouts, nullptr, nullptr);
    if (name == "zwlr_data_control_manager_v1") wl_resource_post_error(resource, 0, "bind the newer one");
  }

  static void make_device(wl_client* client, wl_resource*, std::uint32_t id, wl_resource*) {
    static constexpr struct ext_data_control_device_v1_interface kDevice = {.destroy = release};
    wl_resource* const device = wl_resource_create(client, &ext_data_control_device_v1_interface, 1, id);
    wl_resource_set_implementation(device, &kDevice, nullptr, nullptr);
    ext_data_control_device_v1_send_selection(device, announce(device, "copied"));
    ext_data_control_device_v1_send_primary_selection(device, announce(device, "only selected"));
  }

  static wl_resource* announce(wl_resource* device, const char* text) {
    static constexpr struct ext_data_control_offer_v1_interface kOffer = {
        .receive =
            [](wl_client*, wl_resource* offer, const char*, int pipe) {
              const std::string_view bytes = static_cast<const char*>(wl_resource_get_user_data(offer));
              EXPECT_GT(write(Descriptor(pipe).get(), bytes.data(), bytes.size()), 0);
            },
        .destroy = release};
    wl_resource* const offer =
        wl_resource_create(wl_resource_get_client(device), &ext_data_control_offer_v1_interface, 1, 0);
    wl_resource_set_implementation(offer, &kOffer, const_cast<char*>(text), nullptr);
    ext_data_control_device_v1_send_data_offer(device, offer);
    ext_data_control_offer_v1_send_offer(offer, "text/plain;charset=utf-8");
    return offer;
  }

  TempFolder folder_;
  std::deque<wl_interface> interfaces_;
  Handle<wl_display, wl_display_destroy> display_{wl_display_create()};
  std::jthread thread_;
};

TEST(DataControl, TheStandardProtocolComesFirstAndItsPrimarySelectionIsLeftAlone) {
  const ClipboardCompositor compositor({"zwlr_data_control_manager_v1", "ext_data_control_manager_v1"});
  const ScopedVariables variables({{"WAYLAND_DISPLAY", compositor.socket_path()}, {"DISPLAY", std::nullopt}});
  const std::unique_ptr<Clipboard> clipboard = native_platform().open_clipboard({});
  clipboard->wake();
  EXPECT_FALSE(clipboard->wait_for_copy());
  EXPECT_EQ(clipboard->read(Clipboard::Secrets::kSkip).text, "copied");
}

TEST(DataControl, WithoutItOnlyMuttersXwaylandStandsForTheDesktop) {
  const Xvfb xwayland;
  const auto variables_of = [&](const ClipboardCompositor& compositor) {
    return Variables{{"WAYLAND_DISPLAY", compositor.socket_path()}, {"DISPLAY", xwayland.display()}};
  };
  const ClipboardCompositor mutter({"gtk_shell1"});
  const ScopedVariables on_mutter(variables_of(mutter));
  EXPECT_TRUE(native_platform().open_clipboard({}));

  const ClipboardCompositor other({});
  const ScopedVariables on_other(variables_of(other));
  EXPECT_TRUE(
      has(message_of<Error>([] { native_platform().open_clipboard({}); }), "neither ext-data-control"));
  EXPECT_TRUE(native_platform().open_clipboard_for_window({}));
}

}  // namespace
}  // namespace framewire::test
