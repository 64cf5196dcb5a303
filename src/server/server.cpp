#include "framewire/server.hpp"

#include <fmt/format.h>

#include "discovery/announcer.hpp"
#include "discovery/server_name.hpp"
#include "net/address.hpp"
#include "net/local_host.hpp"
#include "os/config_folder.hpp"
#include "rfb/handshake.hpp"
#include "server/acceptor.hpp"
#include "server/session.hpp"

namespace framewire {
namespace {

// Injected keys reach a terminal, or start a program that answers, well within this time.
constexpr Duration kTimeForInputToAct = 1500ms;

// H.264 could not keep to a fixed quality.
VideoCodec codec_for(const ServerOptions& options) {
  const bool is_fixed = options.codec == VideoCodec::kAuto && options.quality != ServerOptions::kAutoQuality;
  return is_fixed ? VideoCodec::kMotion : options.codec;
}

// A wrong folder must show at the start, and not only to the viewer who drops the first file.
std::filesystem::path folder_for_files(const ServerOptions& options) {
  if (!options.files || options.files->empty()) return {};
  if (std::error_code ignored; !is_directory(*options.files, ignored))
    throw UsageError(fmt::format("there is no folder {} for files", printable(to_utf8(*options.files))));
  return absolute(*options.files);
}

std::shared_ptr<Hub> hub_to_serve(const Feed& feed, const ServerOptions& options) {
  std::shared_ptr<Hub> hub = hub_of(feed);
  if (options.control && hub->input().is_unconfined()) {
    throw UsageError(
        "a relay cannot keep input within a region: choose the region on the first server, or give no "
        "control");
  }
  return hub;
}

}  // namespace

struct Server::Impl {
  Impl(const Feed& feed, const ServerOptions& options)
      : name(options.announced_name ? name_to_announce(*options.announced_name) : ""),
        files(std::make_shared<FileHub>(FileHub::Options{
            .folder = folder_for_files(options), .accepts_unasked = true, .log = Log(options.log)})),
        group({.codec = codec_for(options), .log = Log(options.log)}, name.empty() ? net::host_name() : name,
              options.files ? files.get() : nullptr),
        hub(hub_to_serve(feed, options)),
        acceptor(options, [this, options](net::Connection& connection, access::Seat& seat) {
          Session(connection, seat, hub, group, options.quality,
                  {Log(options.log), connection.peer(), options.clipboard})
              .run();
        }) {
    const net::Address& address = acceptor.listening_on();
    if (name.empty() || net::is_loopback(address.host)) return;
    // So that two servers on one computer keep their names, whichever starts first.
    if (options.announced_name == "" && address.port != rfb::kDefaultPort)
      name = name_with_port(name, address.port);
    announcer.emplace(name, address, Log(options.log));
  }

  std::string name;
  const std::shared_ptr<FileHub> files;
  SessionGroup group;
  const std::shared_ptr<Hub> hub;
  Acceptor acceptor;
  std::optional<Announcer> announcer;
};

Server::Server(const Feed& feed, const ServerOptions& options) {
  if (options.quality < ServerOptions::kExactQuality || options.quality > 100) {
    throw UsageError(
        fmt::format("the quality must be auto, exact or from 1 to 100, not {}", options.quality));
  }
  if (options.codec == VideoCodec::kH264 && options.quality != ServerOptions::kAutoQuality)
    throw UsageError(
        "the quality of H.264 follows the link: leave the quality at auto, or take another codec");
  if (options.files && !options.control) throw UsageError("files are shared only with control");
  impl_ = std::make_unique<Impl>(feed, options);
}

Server::~Server() { impl_->group.stop(); }

bool listens_everywhere(const ServerOptions& options) {
  if (options.listen.empty()) return true;
  const std::string host = net::parse_listen_address(options.listen, 0).host;
  return host.empty() || host == "0.0.0.0" || host == "::";
}

ServerInfo Server::info() const { return impl_->acceptor.info(); }

std::string Server::announced_name() const { return impl_->announcer ? impl_->announcer->name() : ""; }

ServerStats Server::stats() const { return impl_->group.stats(); }

AccessList Server::access_list() const { return impl_->acceptor.roster().list(); }

void Server::allow(const std::string& who, Grant grant) {
  impl_->acceptor.roster().allow(who, grant, has_recent_input());
}

bool Server::kick(const std::string& who) {
  const bool is_sent_away = impl_->acceptor.roster().kick(who, has_recent_input());
  // The viewer may have left a long text behind on an earlier connection.
  if (is_sent_away) impl_->hub->input().discard_departed();
  return is_sent_away;
}

bool Server::has_recent_input() const {
  return impl_->hub->input().has_acted_since(Clock::now() - kTimeForInputToAct);
}

Files Server::files() const { return Files(impl_->files); }

void Server::renew_password() { impl_->acceptor.renew_password(); }

}  // namespace framewire
