#include "platform/linux/portal/control.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/linux/portal/ei_devices.hpp"
#include "platform/linux/portal/monitors.hpp"
#include "platform/linux/portal/notify_devices.hpp"

namespace framewire::portal {
namespace {

SourceFailure keys_could_leave(std::string_view what_is_shared, std::string_view remedy) {
  return cannot_confine(fmt::format(
      "this desktop does not tell where the focus is, so keys could leave {}: {}, or give no control",
      what_is_shared, remedy));
}

// Returns the desktop's monitors, and throws unless the options ask for all of them.
std::vector<Monitor> monitors_to_control(const SourceRequest& request) {
  std::vector<Monitor> monitors;
  try {
    monitors = Monitors(request.stop).list();
  } catch (const SourceFailure& failure) {
    if (failure.kind() != SourceFailure::Kind::kUnavailable) throw;
    throw cannot_confine(
        fmt::format("control needs the compositor to tell which monitors there are, lest keys go to one that "
                    "is not shared: {}",
                    failure.what()));
  }
  if (monitors.size() > 1 && !wants_all_monitors(request.options)) {
    throw keys_could_leave(fmt::format("one monitor of the {}", monitors.size()), "share the monitor 'all'");
  }
  return monitors;
}

bool can_use_libei(const PortalSession& session) { return session.offers_eis() && is_libei_installed(); }

// Without a stream's mapping id, nothing says which of libei's regions is that stream's.
std::unique_ptr<Devices> open_devices(const std::shared_ptr<PortalSession>& session, const Grant& grant) {
  const bool has_mapping_ids = std::ranges::count(grant.streams, "", &GrantedStream::mapping_id) == 0;
  const Descriptor socket =
      has_mapping_ids && can_use_libei(*session) ? session->connect_to_eis() : Descriptor();
  return socket ? make_ei_devices(socket) : make_notify_devices(session);
}

}  // namespace

void check_control_is_possible(const PortalSession& session, const SourceRequest& request) {
  if (request.options.region) throw keys_could_leave("the region", "share the whole monitor");
  const bool is_any_scaled = std::ranges::any_of(monitors_to_control(request), &Monitor::is_scaled);
  if (is_any_scaled && session.desktop() == Desktop::kGnome && !can_use_libei(session)) {
    throw cannot_point_on_scaled_monitor();
  }
}

std::shared_ptr<const Control> take_control(const std::shared_ptr<PortalSession>& session, Grant& grant,
                                            const SourceRequest& request) {
  if (!grant.has_devices) {
    throw ended(
        "control was not allowed in the desktop's dialog: start anew, and allow remote interaction there");
  }
  // A monitor may have been plugged in while the dialog was open.
  const std::size_t monitor_count = monitors_to_control(request).size();
  if (grant.streams.size() < monitor_count) {
    throw keys_could_leave(
        fmt::format("the {} of {} monitors that you chose", grant.streams.size(), monitor_count),
        "choose all of them in the desktop's dialog");
  }
  if (!wants_all_monitors(request.options)) grant.streams.resize(1);
  return std::make_shared<const Control>(Control{
      .devices = open_devices(session, grant), .streams = grant.streams, .monitor_count = monitor_count});
}

}  // namespace framewire::portal
