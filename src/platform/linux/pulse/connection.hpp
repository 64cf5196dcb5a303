#pragma once

#include <pulse/pulseaudio.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "platform/linux/common/library.hpp"

// Sound through libpulse, which reaches both PulseAudio and PipeWire.
namespace framewire::pulse {

struct Api : Library {
  Api() : Library("PulseAudio's client library", {"libpulse.so.0"}) {}

  FRAMEWIRE_IMPORT(pa_strerror);
  FRAMEWIRE_IMPORT(pa_mainloop_new);
  FRAMEWIRE_IMPORT(pa_mainloop_free);
  FRAMEWIRE_IMPORT(pa_mainloop_get_api);
  FRAMEWIRE_IMPORT(pa_mainloop_prepare);
  FRAMEWIRE_IMPORT(pa_mainloop_poll);
  FRAMEWIRE_IMPORT(pa_mainloop_dispatch);
  FRAMEWIRE_IMPORT(pa_context_new);
  FRAMEWIRE_IMPORT(pa_context_unref);
  FRAMEWIRE_IMPORT(pa_context_connect);
  FRAMEWIRE_IMPORT(pa_context_disconnect);
  FRAMEWIRE_IMPORT(pa_context_errno);
  FRAMEWIRE_IMPORT(pa_context_get_state);
  FRAMEWIRE_IMPORT(pa_context_get_server_info);
  FRAMEWIRE_IMPORT(pa_context_get_sink_info_list);
  FRAMEWIRE_IMPORT(pa_context_get_source_info_list);
  FRAMEWIRE_IMPORT(pa_context_get_sink_input_info_list);
  FRAMEWIRE_IMPORT(pa_context_get_client_info);
  FRAMEWIRE_IMPORT(pa_context_subscribe);
  FRAMEWIRE_IMPORT(pa_context_set_subscribe_callback);
  FRAMEWIRE_IMPORT(pa_proplist_new);
  FRAMEWIRE_IMPORT(pa_proplist_free);
  FRAMEWIRE_IMPORT(pa_proplist_gets);
  FRAMEWIRE_IMPORT(pa_proplist_sets);
  FRAMEWIRE_IMPORT(pa_operation_get_state);
  FRAMEWIRE_IMPORT(pa_operation_cancel);
  FRAMEWIRE_IMPORT(pa_operation_unref);
  FRAMEWIRE_IMPORT(pa_stream_new_with_proplist);
  FRAMEWIRE_IMPORT(pa_stream_set_monitor_stream);
  FRAMEWIRE_IMPORT(pa_stream_set_read_callback);
  FRAMEWIRE_IMPORT(pa_stream_unref);
  FRAMEWIRE_IMPORT(pa_stream_connect_record);
  FRAMEWIRE_IMPORT(pa_stream_disconnect);
  FRAMEWIRE_IMPORT(pa_stream_get_state);
  FRAMEWIRE_IMPORT(pa_stream_peek);
  FRAMEWIRE_IMPORT(pa_stream_drop);
};

inline std::string text_of(const char* text) { return text ? text : ""; }

// A connection to the sound server. Its callbacks run on the caller's thread, while that thread waits in one
// of these methods. Every method throws Error.
class PulseConnection {
 public:
  explicit PulseConnection(std::stop_token stop);

  const Api& api() const { return api_; }
  pa_context* context() const { return context_.get(); }

  // Adds one more client of the server, whose callbacks run in the same waits. The client must not outlive
  // the connection.
  std::shared_ptr<pa_context> add_client();
  // Lets the client of the next add_client() connect ahead, so that asking for it takes no time.
  void prepare_client();

  // Returns whether the condition came to hold by the deadline.
  bool run_until(const std::function<bool()>& condition, TimePoint deadline);
  // Waits for an answer that the server owes, and throws if the server is silent.
  void await(const std::function<bool()>& is_answered);
  // Takes requests, and waits until their callbacks have run for the last time.
  void finish(std::initializer_list<pa_operation*> requests);

  // The error includes the server's reason.
  Error failure(std::string_view what) const;

 private:
  std::shared_ptr<pa_context> start_client();

  Api api_;
  std::stop_token stop_;
  std::shared_ptr<pa_mainloop> loop_;
  std::shared_ptr<pa_context> context_;
  std::shared_ptr<pa_context> spare_client_;
  bool has_connected_ = false;
};

}  // namespace framewire::pulse
