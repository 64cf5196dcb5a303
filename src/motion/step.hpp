#pragma once

// The unit of quality for all lossy coding: the Motion quantiser's step, from which JPEG's quality is
// derived.
namespace framewire {

// At 8 or more every coefficient fits a byte.
inline constexpr int kFinestStep = 8;
inline constexpr int kCoarsestStep = 128;

}  // namespace framewire
