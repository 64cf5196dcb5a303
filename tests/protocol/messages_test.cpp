// The messages, clocks and joins of vectors.json. web/test/protocol.test.js runs the same against the page.
#include <gmock/gmock.h>

#include <set>

#include "protocol/vectors.hpp"
#include "receiver/remote_clock.hpp"
#include "receiver/update_joiner.hpp"
#include "rfb/client_messages.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

template <typename Message>
requires std::is_empty_v<Message> Json fields_of(const Message& /*message*/) { return Json::object(); }

Json fields_of(const rfb::CaptureTime& m) { return {{"captured_us", m.captured_us}, {"age_us", m.age_us}}; }
Json fields_of(const rfb::Rate& m) { return {{"millihertz", m.millihertz}}; }
Json fields_of(const rfb::ShareStatus& m) {
  constexpr std::array kStates{"live", "paused", "ended"};
  return {{"state", kStates.at(static_cast<std::size_t>(m.state))}, {"code", m.code}, {"reason", m.reason}};
}
Json fields_of(const rfb::SoundOffer& m) {
  return {{"offered", m.offered}, {"lacks_device", m.lacks_device}};
}
Json fields_of(const rfb::Listen& m) { return {{"on", m.on}}; }
Json fields_of(const rfb::Sound& m) {
  return {
      {"sent_us", m.sent_us}, {"age_us", m.age_us}, {"sample_count", m.sample_count}, {"pcm", to_hex(m.pcm)}};
}
Json fields_of(const rfb::UpdatePart& m) { return {{"is_last", m.is_last}, {"bytes", to_hex(m.bytes)}}; }
Json fields_of(const rfb::RateLimit& m) { return {{"millihertz", m.millihertz}}; }
Json fields_of(const rfb::ControlOffer& m) { return {{"offered", m.offered}, {"clipboard", m.clipboard}}; }
Json fields_of(const rfb::CopyAge& m) { return {{"age_ms", m.age_ms}, {"is_pasted", m.is_pasted}}; }
Json fields_of(const rfb::Paste& m) { return {{"age_ms", m.age_ms}, {"is_secret", m.is_secret}}; }
Json fields_of(const rfb::RelayChain& m) { return {{"relay_ids", m.relay_ids}}; }
Json fields_of(const rfb::DecodeTime& m) { return {{"duration_us", m.duration_us}}; }
Json fields_of(const rfb::LinkStatus& m) {
  return {{"holds_quality_down", m.holds_quality_down},
          {"bytes_per_second", m.bytes_per_second},
          {"round_trip_us", m.round_trip_us}};
}
Json fields_of(const rfb::DecoderOffer& m) { return {{"h264", m.h264}, {"opus", m.opus}}; }
Json fields_of(const rfb::AccessStatus& m) {
  return {{"is_paired", m.is_paired},
          {"may_ask_for_control", m.may_ask_for_control},
          {"is_asking", m.is_asking},
          {"was_declined", m.was_declined}};
}
Json fields_of(const rfb::OpusSound& m) {
  return {{"sent_us", m.sent_us},
          {"age_us", m.age_us},
          {"skipped_samples", m.skipped_samples},
          {"packet", to_hex(m.packet)}};
}
Json fields_of(const rfb::LayoutChoice& m) { return {{"layout", m.layout}}; }
Json fields_of(const rfb::RelativePointer& m) {
  return {{"x", m.distance.x}, {"y", m.distance.y}, {"bits", m.bits}};
}
Json fields_of(const rfb::DesktopOffer& m) {
  const auto& [takes_relative_pointer, monitors, shown, is_blocked] = m.desktop;
  return {{"takes_relative_pointer", takes_relative_pointer},
          {"monitors", monitors},
          {"shown_monitor", shown},
          {"is_blocked", is_blocked}};
}
Json fields_of(const rfb::MonitorChoice& m) { return {{"index", m.index}}; }
Json fields_of(const rfb::InputMark& m) { return {{"id", m.id}}; }
Json fields_of(const rfb::InputMarkReached& m) { return {{"id", m.id}, {"has_refusal", m.has_refusal}}; }
Json fields_of(const rfb::LookRequest& m) {
  const auto [x, y, width, height] = m.area;
  return {{"id", m.id}, {"is_exact", m.is_exact}, {"x", x}, {"y", y}, {"width", width}, {"height", height}};
}
Json fields_of(const rfb::LookDone& m) { return {{"id", m.id}, {"is_exact", m.is_exact}}; }
Json fields_of(const rfb::ViewerCursor& m) {
  ByteWriter pixels;
  for (const std::uint32_t pixel : m.shape.pixels) pixels.u32(pixel);
  return {{"width", m.shape.size.width},
          {"height", m.shape.size.height},
          {"hotspot_x", m.shape.hotspot.x},
          {"hotspot_y", m.shape.hotspot.y},
          {"pixels", to_hex(pixels.span())}};
}
Json fields_of(const rfb::FileSupport& m) { return {{"on", m.on}}; }
Json fields_of(const rfb::FileOffer& m) {
  return {{"id", m.id}, {"size_bytes", m.size_bytes}, {"file_name", m.name}};
}
Json fields_of(const rfb::FileData& m) { return {{"id", m.id}, {"bytes", to_hex(m.bytes)}}; }
Json fields_of(const rfb::FileProgress& m) { return {{"id", m.id}, {"received_bytes", m.received_bytes}}; }
Json fields_of(const rfb::FileEnd& m) {
  return {{"id", m.id}, {"is_from_sender", m.is_from_sender}, {"outcome", m.outcome}, {"text", m.text}};
}

// What a reader has made of one message.
struct Reading {
  Json fields;  // null if the message was skipped
  std::string written_again;
};

template <typename Message>
Reading reading_of(const Message& message) {
  if constexpr (requires { Message::kKind; }) {
    ByteWriter out;
    rfb::write_extension(message, out);
    return {fields_of(message), to_hex(out.span())};
  } else {
    EXPECT_TRUE((std::is_same_v<Message, rfb::UnusedMessage>));
    return {};
  }
}

Reading read_as_viewer(ByteSpan bytes) {
  ByteReader in(bytes.subspan(1));
  const rfb::ExtensionHeader header = rfb::read_extension_header(in);
  EXPECT_EQ(header.body_bytes, in.remaining());
  const auto message = rfb::read_server_extension(header.kind, in);
  return message ? std::visit([](const auto& each) { return reading_of(each); }, *message) : Reading{};
}

// A fence follows the message, and is found only if the parser has taken exactly the message's bytes.
Reading read_as_server(ByteSpan bytes) {
  ByteWriter stream;
  rfb::write(rfb::Fence{}, stream.bytes(bytes));
  rfb::ClientParser parser;
  std::vector<Reading> readings;
  bool ends_with_fence = false;
  for (const std::uint8_t byte : stream.span()) {
    parser.room().front() = byte;
    parser.received(1);
    // A message may point into the parser's buffer.
    while (const auto message = parser.next()) {
      ends_with_fence = std::holds_alternative<rfb::Fence>(*message);
      if (!ends_with_fence)
        readings.push_back(std::visit([](const auto& each) { return reading_of(each); }, *message));
    }
  }
  EXPECT_TRUE(readings.size() == 1 && ends_with_fence);
  return readings.at(0);
}

Reading read_from(const Json& sender, ByteSpan bytes) {
  return sender == "server" ? read_as_viewer(bytes) : read_as_server(bytes);
}

// The message with its body cut or padded to this length.
Bytes with_body_of(std::size_t body_bytes, const Bytes& message) {
  ByteWriter header;
  header.bytes(ByteSpan(message).first(3)).u32(body_bytes);
  Bytes resized = message;
  resized.resize(rfb::kExtensionHeaderBytes + body_bytes, 0x46);
  std::ranges::copy(header.span(), resized.begin());
  return resized;
}

template <typename... Messages>
std::set<int> kinds_in(const std::variant<Messages...>& /*list*/) {
  return {Messages::kKind...};
}

TEST(MessageVectors, CoverEveryKindAndNoOther) {
  std::set<int> from_server;
  std::set<int> from_viewer;
  for (const Json& vector : vectors_of("messages")) {
    if (vector.value("is_read_only", false)) continue;
    const Bytes bytes = bytes_from_hex(vector.at("bytes"));
    (vector.at("from") == "server" ? from_server : from_viewer).insert(bytes.at(1) << 8 | bytes.at(2));
  }
  EXPECT_EQ(kinds_in(rfb::ServerExtension{}), from_server);
  EXPECT_EQ(kinds_in(rfb::ViewerExtension{}), from_viewer);
}

TEST(MessageVectors, AreReadAndWritten) {
  for (const Json& vector : vectors_of("messages")) {
    SCOPED_TRACE(vector.dump());
    const Bytes bytes = bytes_from_hex(vector.at("bytes"));
    const Reading reading = read_from(vector.at("from"), bytes);
    EXPECT_EQ(reading.fields.dump(), vector.at("fields").dump());
    EXPECT_EQ(reading.written_again != to_hex(bytes), vector.value("is_read_only", false))
        << reading.written_again;
  }
}

TEST(MessageVectors, AreSkippedWithAnUnknownKindOrFromTheWrongSide) {
  for (const Json& vector : vectors_of("messages")) {
    SCOPED_TRACE(vector.dump());
    Bytes bytes = bytes_from_hex(vector.at("bytes"));
    const bool goes_both_ways = vector.at("name").get<std::string>().starts_with("File");
    EXPECT_NE(read_from(vector.at("from") == "server" ? "viewer" : "server", bytes).fields.is_null(),
              goes_both_ways);
    bytes.at(1) = 0x7f;
    EXPECT_TRUE(read_from(vector.at("from"), bytes).fields.is_null());
  }
}

TEST(MessageVectors, MeanTheSameWithALongerBody) {
  for (const Json& vector : vectors_of("messages")) {
    if (vector.contains("fixed_bytes")) continue;
    SCOPED_TRACE(vector.dump());
    const Bytes bytes = bytes_from_hex(vector.at("bytes"));
    for (const std::size_t more_bytes : {std::size_t{1}, 3 * rfb::kMaxViewerFieldsBytes}) {
      const Bytes longer = with_body_of(bytes.size() - rfb::kExtensionHeaderBytes + more_bytes, bytes);
      EXPECT_EQ(read_from(vector.at("from"), longer).fields.dump(), vector.at("fields").dump());
    }
  }
}

TEST(MessageVectors, AreRefusedWithAShorterBody) {
  for (const Json& vector : vectors_of("messages")) {
    SCOPED_TRACE(vector.dump());
    const Bytes bytes = bytes_from_hex(vector.at("bytes"));
    const std::size_t needed_bytes = vector.value("fixed_bytes", bytes.size() - rfb::kExtensionHeaderBytes);
    for (std::size_t body_bytes = 0; body_bytes < needed_bytes; ++body_bytes)
      EXPECT_THROW(read_from(vector.at("from"), with_body_of(body_bytes, bytes)), ProtocolError)
          << body_bytes;
  }
}

TEST(ClockVectors, GiveTheLocalTimes) {
  for (const Json& vector : vectors_of("clocks")) {
    RemoteClock clock;
    for (const Json& step : vector.at("steps")) {
      const TimePoint now = TimePoint{} + step.at("now_us").get<std::int64_t>() * 1us;
      const TimePoint local = clock.to_local({step.at("captured_us"), step.at("age_us")}, now);
      EXPECT_NEAR(1e6 * to_seconds(local.time_since_epoch()), step.at("local_us").get<double>(), 1)
          << step.dump();
    }
  }
}

TEST(JoinVectors, GiveTheUpdatesOrAreRefused) {
  for (const Json& vector : vectors_of("joins")) {
    UpdateJoiner joiner;
    const Size screen{vector.at("screen").at(0), vector.at("screen").at(1)};
    for (const Json& part : vector.at("parts")) {
      SCOPED_TRACE(vector.at("name").dump() + part.dump());
      Bytes bytes = bytes_from_hex(part.at("bytes"));
      bytes.resize(bytes.size() + part.value("zeros", 0));
      const auto add = [&] { return joiner.add({part.value("is_last", false), bytes}, screen); };
      if (part.contains("refused")) {
        EXPECT_THAT(message_of<ProtocolError>(add),
                    testing::HasSubstr(part.at("refused").get<std::string>()));
      } else if (part.contains("joined")) {
        EXPECT_EQ(to_hex(add().value()), digits_of(part.at("joined")));
      } else if (part.contains("joined_bytes")) {
        EXPECT_EQ(add().value().size(), part.at("joined_bytes").get<std::size_t>());
      } else {
        EXPECT_FALSE(add().has_value());
      }
    }
  }
}

}  // namespace
}  // namespace framewire::test
