#pragma once

// The whole API. Frames and sound come from a Feed (Capture, Canvas or Receiver) and go to any number of
// readers (FrameReader, FrameListener, StatusListener, SoundReader) and outputs (Server, NdiSender,
// Recorder). A Controller sends a person's keys and mouse the other way. A program that works a desktop by
// itself does so with an Actor, and sees the result with an Observer.
//
// Later versions add fields at the end of structs, and enumerators. So fill structs by name, and give a
// switch a default. Point, Size, Rect, Move and SoundSample never grow, and any other pixel format will have
// to be asked for.
#include "framewire/access.hpp"
#include "framewire/actor.hpp"
#include "framewire/canvas.hpp"
#include "framewire/capture.hpp"
#include "framewire/control.hpp"
#include "framewire/convert.hpp"
#include "framewire/credentials.hpp"
#include "framewire/discovery.hpp"
#include "framewire/error.hpp"
#include "framewire/feed.hpp"
#include "framewire/files.hpp"
#include "framewire/frame.hpp"
#include "framewire/geometry.hpp"
#include "framewire/log.hpp"
#include "framewire/ndi.hpp"
#include "framewire/observer.hpp"
#include "framewire/password.hpp"
#include "framewire/png.hpp"
#include "framewire/receiver.hpp"
#include "framewire/recorder.hpp"
#include "framewire/server.hpp"
#include "framewire/sound.hpp"
#include "framewire/version.hpp"
