#pragma once

#include <memory>

#include "control/clipboard.hpp"
#include "platform/linux/portal/session.hpp"

namespace framewire::portal {

// The desktop's clipboard through the portal. A clipboard that is open goes on with the next session, as
// after a lock.
class PortalClipboard {
 public:
  PortalClipboard();

  // Call this for a session that was granted the clipboard, before another thread handles the session's
  // signals.
  void listen(PortalSession& session);
  // Call this only once the session is set up, since the clipboard's thread uses the session from now on. The
  // clipboard does not keep the session open.
  void use(const std::shared_ptr<PortalSession>& session);
  // Only one of the maker's clipboards may be open at a time.
  MakeClipboard maker() const;

 private:
  struct SignalledState;
  class Opened;

  std::shared_ptr<SignalledState> state_;
};

}  // namespace framewire::portal
