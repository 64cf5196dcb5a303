#include "framewire/server.hpp"

#include <fmt/format.h>

#include "discovery/announcer.hpp"
#include "discovery/server_name.hpp"
#include "server/acceptor.hpp"
#include "server/session.hpp"

namespace framewire {

struct Server::Impl {
  Impl(const Feed& feed, const ServerOptions& options)
      : name(options.announced_name ? name_to_announce(*options.announced_name) : ""),
        acceptor(options, [this, hub = hub_of(feed), quality = options.quality](net::Connection& connection) {
          Session(connection, hub, group, quality).run();
        }) {
    if (!name.empty() && !net::is_loopback(acceptor.listening_on().host)) {
      announcer.emplace(name, acceptor.listening_on(), Log(options.log));
    }
  }

  const std::string name;
  SessionGroup group;
  Acceptor acceptor;
  std::optional<Announcer> announcer;
};

Server::Server(const Feed& feed, const ServerOptions& options) {
  if (options.quality < ServerOptions::kExactQuality || options.quality > 100) {
    throw UsageError(
        fmt::format("the quality must be auto, exact or from 1 to 100, not {}", options.quality));
  }
  impl_ = std::make_unique<Impl>(feed, options);
}

Server::~Server() { impl_->group.stop(); }

ServerInfo Server::info() const { return impl_->acceptor.info(); }

CertificateInfo Server::certificate() const { return impl_->acceptor.certificate(); }

std::string Server::announced_name() const { return impl_->announcer ? impl_->name : ""; }

ServerStats Server::stats() const { return impl_->group.stats(); }

}  // namespace framewire
