#pragma once

#include <list>
#include <mutex>

#include "bindings/c/border.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): framewire.h sets the name
struct fw_server : framewire::Server {
  using Server::Server;

  // A caller may still hold any earlier description, so each password's is kept.
  const fw_server_info& describe() const {
    const std::scoped_lock lock(mutex_);
    if (framewire::ServerInfo now = info();
        descriptions_.empty() || now.password != descriptions_.back().texts.password ||
        now.control_password != descriptions_.back().texts.control_password)
      descriptions_.emplace_back(std::move(now));
    return descriptions_.back().pointers;
  }

 private:
  struct Description {
    explicit Description(framewire::ServerInfo info) : texts(std::move(info)) {}

    const framewire::ServerInfo texts;
    const fw_server_info pointers{texts.address.c_str(),     texts.web_url.c_str(),
                                  texts.fingerprint.c_str(), texts.password.c_str(),
                                  texts.join_link.c_str(),   texts.control_password.c_str()};
  };

  mutable std::mutex mutex_;
  mutable std::list<Description> descriptions_;
};
