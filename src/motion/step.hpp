#pragma once

// The unit of quality for all lossy coding: the Motion quantiser's step, from which JPEG's quality is
// derived.
namespace framewire {

// With a step of 8 or more, every quantised coefficient fits a byte.
inline constexpr int kFinestStep = 8;
inline constexpr int kCoarsestStep = 128;

}  // namespace framewire
