#pragma once

#include <memory>
#include <string>

#include "capture/backend.hpp"
#include "capture/target_identity.hpp"

namespace framewire::wayland {

std::unique_ptr<Source> make_source(const std::string& socket_path, const SourceRequest& request,
                                    TargetIdentity& identity);

}  // namespace framewire::wayland
