#include "bindings/c/border.hpp"
#include "bindings/c/server.hpp"

// NOLINTBEGIN(readability-identifier-naming): framewire.h sets the names
struct fw_ndi_sender : framewire::NdiSender {
  using NdiSender::NdiSender;

  const std::string name = source_name();
};

struct fw_recorder : framewire::Recorder {
  using Recorder::Recorder;
};
// NOLINTEND(readability-identifier-naming)

namespace framewire::c {
namespace {

ServerOptions from_c(const fw_server_options& given) {
  ServerOptions options{.listen = text_or(given.listen),
                        .insecure = given.is_insecure != 0,
                        .password = text_or(given.password),
                        .quality = given.quality,
                        .log = sink_of(given.log),
                        .announced_name = optional_text(given.announced_name),
                        .control = given.has_control != 0,
                        .control_password = text_or(given.control_password),
                        .keep_password = given.keeps_password != 0,
                        .takes_requests = given.takes_no_requests == 0};
  static_assert(VideoCodec{FW_CODEC_AUTO} == VideoCodec::kAuto &&
                VideoCodec{FW_CODEC_H264} == VideoCodec::kH264);
  if (given.codec < FW_CODEC_AUTO || given.codec > FW_CODEC_H264) throw UsageError("there is no such codec");
  options.codec = static_cast<VideoCodec>(given.codec);
  if (given.max_viewers != 0) options.max_viewers = given.max_viewers;
  if (given.web_port == FW_NO_PAGE) {
    options.web_port.reset();
  } else if (given.web_port != 0) {
    options.web_port = given.web_port == FW_ANY_PORT ? 0 : given.web_port;
  }
  return options;
}

NdiOptions from_c(const fw_ndi_options& given) {
  NdiOptions options{.constant_rate = given.has_constant_rate != 0, .log = sink_of(given.log)};
  if (given.name) options.name = given.name;
  return options;
}

RecorderOptions from_c(const fw_recorder_options& given) {
  const std::string ca_file = text_or(given.ca_file);
  return {.target = text_or(given.target),
          .encoder = text_or(given.encoder),
          .overwrite = given.overwrites != 0,
          .log = sink_of(given.log),
          .bits_per_second = given.bits_per_second,
          .constant_rate = given.has_constant_rate != 0,
          .ca_file = std::u8string(ca_file.begin(), ca_file.end()),
          .variable_rate = given.has_variable_rate != 0};
}

}  // namespace

extern "C" {

FW_API fw_code fw_open_server(const fw_feed* feed, const fw_server_options* options, fw_server** server,
                              fw_message* error) {
  return hand_out(server, error, [&] {
    return std::make_unique<fw_server>(*required(feed).feed, from_c(read_options(options)));
  });
}

FW_API const fw_server_info* fw_describe_server(const fw_server* server) {
  const fw_server_info* description = nullptr;
  guarded(nullptr, [&] { description = &required(server).describe(); });
  return description;
}

FW_API int32_t fw_count_viewers(const fw_server* server) { return server ? server->stats().viewers : 0; }

FW_API void fw_close_server(fw_server* server) { delete server; }

FW_API fw_code fw_open_ndi_sender(const fw_feed* feed, const fw_ndi_options* options, fw_ndi_sender** sender,
                                  fw_message* error) {
  return hand_out(sender, error, [&] {
    return std::make_unique<fw_ndi_sender>(*required(feed).feed, from_c(read_options(options)));
  });
}

FW_API const char* fw_ndi_source_name(const fw_ndi_sender* sender) {
  return sender ? sender->name.c_str() : nullptr;
}

FW_API void fw_close_ndi_sender(fw_ndi_sender* sender) { delete sender; }

FW_API fw_code fw_open_recorder(const fw_feed* feed, const fw_recorder_options* options, const fw_stop* stop,
                                fw_recorder** recorder, fw_message* error) {
  return hand_out(recorder, error, [&] {
    return std::make_unique<fw_recorder>(*required(feed).feed, from_c(read_options(options)), token_of(stop));
  });
}

FW_API fw_code fw_finish_recording(fw_recorder* recorder, const fw_stop* stop, fw_message* error) {
  return guarded(error, [&] { required(recorder).finish_unless_stopped(token_of(stop)); });
}

FW_API void fw_close_recorder(fw_recorder* recorder) { delete recorder; }

}  // extern "C"
}  // namespace framewire::c
