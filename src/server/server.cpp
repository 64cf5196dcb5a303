#include "framewire/server.hpp"

#include <fmt/format.h>

#include "server/acceptor.hpp"
#include "server/session.hpp"

namespace framewire {

struct Server::Impl {
  Impl(const Feed& feed, const ServerOptions& options)
      : acceptor(options, [this, hub = hub_of(feed), quality = options.quality](net::Connection& connection) {
          Session(connection, hub, group, quality).run();
        }) {}

  SessionGroup group;
  Acceptor acceptor;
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

ServerStats Server::stats() const { return impl_->group.stats(); }

}  // namespace framewire
