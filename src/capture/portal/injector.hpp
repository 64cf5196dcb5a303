#pragma once

#include "capture/input/injector.hpp"
#include "capture/portal/session.hpp"

namespace framewire::portal {

// For a session that has started. Its injectors do not keep it open.
MakeInjector injector_maker(const std::weak_ptr<Session>& session, const Session::Grant& grant);

}  // namespace framewire::portal
