#pragma once

#include "net/connection.hpp"
#include "net/unsent_limit.hpp"
#include "net/wifi_streaming_mode.hpp"
#include "server/conversation.hpp"
#include "server/session_group.hpp"

namespace framewire {

// Runs the Conversation with one viewer that has logged in, on its connection's thread. Only this class
// touches the socket and reads the clock.
class Session {
 public:
  // `quality` is as ServerOptions::quality. Without `control`, the viewer's input is dropped.
  Session(net::Connection& connection, const std::shared_ptr<Hub>& hub, SessionGroup& group, int quality,
          std::optional<ViewerInput::Options> control);

  // Ends only by throwing: net::ConnectionClosed, or an Error that says what the viewer did wrong.
  [[noreturn]] void run();

 private:
  void send_due();
  void wait_and_receive();

  net::Connection& connection_;
  net::WifiStreamingMode wifi_{connection_.peer()};
  net::UnsentLimit unsent_limit_{connection_};
  SessionGroup::Member member_;
  Conversation conversation_;
};

}  // namespace framewire
