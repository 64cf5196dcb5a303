#pragma once

#include <memory>

#include "control/clipboard.hpp"
#include "platform/linux/portal/session.hpp"

namespace framewire::portal {

// The desktop's clipboard through the portal. An open one goes on with the next session, as after a lock.
class PortalClipboard {
 public:
  PortalClipboard();

  // For a session that was granted the clipboard, before another thread handles its signals.
  void listen(PortalSession& session);
  // Once the session is set up, since the clipboard's thread calls it from now on. This does not keep it
  // open.
  void use(const std::shared_ptr<PortalSession>& session);
  // Only one of its clipboards may be open at a time.
  MakeClipboard maker() const;

 private:
  struct SignalledState;
  class Opened;

  std::shared_ptr<SignalledState> state_;
};

}  // namespace framewire::portal
