#pragma once

#include <string>

#include "framewire/capture.hpp"

// The portal's restore tokens, kept in the user's config folder so that the user is asked once. There is one
// for each monitor or window that the options can name. Both functions throw Error.
namespace framewire::portal {

// Empty if there is none.
std::string load_token(const CaptureOptions& options);
// Storing an empty token removes the stored one.
void store_token(const CaptureOptions& options, const std::string& token);

}  // namespace framewire::portal
