// All that a server sends after the log-in.
#include <new>

#include "feed/mailbox.hpp"
#include "feed/sound_mailbox.hpp"
#include "fuzz/fuzz.hpp"
#include "fuzz/seeds.hpp"
#include "net/playback.hpp"
#include "receiver/client.hpp"
#include "rfb/server_messages.hpp"
#include "server/encoder_set.hpp"

using namespace framewire;

// Pictures are arrays. A server may name a huge one, which would take seconds to clear, so here memory is
// short.
void* operator new[](std::size_t bytes) {
  return bytes > 1 << 20 ? throw std::bad_alloc() : operator new(bytes);
}
void operator delete[](void* array) noexcept { operator delete(array); }
void operator delete[](void* array, std::size_t /*bytes*/) noexcept { operator delete(array); }

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  SharedWork shared(1);
  for (const fuzz::Look look : fuzz::kLooks) {
    const Image picture = fuzz::sample(look);
    ByteWriter stream;
    rfb::write_server_init(picture.size(), "name", stream);
    rfb::write_end_of_continuous_updates(stream);
    rfb::write(rfb::Fence{rfb::kFenceRequest, "fence"}, stream);
    for (const rfb::ExtensionMessage& message : std::initializer_list<rfb::ExtensionMessage>{
             rfb::Hello{}, rfb::MarkSupport{}, rfb::InputMarkReached{1, true}, rfb::LookDone{1, true},
             rfb::Heartbeat{}, rfb::OpusSound{.skipped_samples = 120}, rfb::RelayChain{{1, 2}},
             rfb::Rate{144'000}, rfb::CaptureTime{5'000'000, 300},
             rfb::ShareStatus{rfb::ShareStatus::State::kPaused, ErrorCode::kScreenLocked, "locked"}}) {
      rfb::write_extension(message, stream);
    }
    const Samples sound(4, {1, -1});
    rfb::write_extension(rfb::SoundOffer{.offered = true}, stream);
    rfb::write_extension(rfb::Sound{5'000'000, 300, 4, bytes_of(sound)}, stream);
    rfb::write_extension(rfb::ControlOffer{.offered = true, .clipboard = true}, stream);
    rfb::write_extension(rfb::CopyAge{.age_ms = 5}, stream);
    rfb::write_extension(rfb::DesktopOffer{{true, {"left", "right"}, 1}}, stream);
    rfb::write_extension(rfb::ViewerCursor{{{2, 1}, {1, 0}, {0xff000000, 0}, {}}}, stream);
    fuzz::write_file_messages(stream);
    for (const bool extended : {false, true})
      fuzz::write_clipboard(rfb::ClipboardExchange::Side::kServer, extended, stream);
    ByteWriter split;
    rfb::write_desktop_size(picture.size(), split);
    rfb::write_extension(rfb::UpdatePart{false, split.span().first(5)}, stream);
    rfb::write_extension(rfb::UpdatePart{true, split.span().subspan(5)}, stream);
    EncoderSet writer(shared);
    writer.encode({.picture = picture.view(), .moves = {{{1, 1}, {2, 2, 9, 9}}}, .dirty = Rect{3, 3, 4, 4}},
                  stream);
    writer.set_encodings({{rfb::Encoding::kFramewire}});
    for (const Job& job : fuzz::sample_jobs(picture.view())) writer.encode(job, stream);
    rfb::write_desktop_size({20, 10}, stream);
    fuzz::plant(std::span(*argv, *argc), stream.span());
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto hub = std::make_shared<Hub>();
  // A reader that never takes anything makes the hub join all the changes.
  Mailbox reader(hub, {.moves = true});
  const SoundMailbox listener(hub);
  test::Playback server(fuzz::as_text(data, size), 1 + size % 500);
  Workers workers(1);
  // Nobody accepts an offer, so nothing is stored.
  FileHub files({});
  try {
    fuzz::accepts([&] { Client(server, *hub, workers, {.draws_cursor = true, .files = &files}).run(); });
  } catch (const std::bad_alloc&) {
    return 0;
  }
  const std::string reason = hub->status().reason;
  fuzz::require(printable(reason) == reason, "a status is one printable line");
  if (const auto delivery = reader.take())
    fuzz::require(is_valid(delivery->picture.pixels.size), "a picture is within the limits");
  return 0;
}
