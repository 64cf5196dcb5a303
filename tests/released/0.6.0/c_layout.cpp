// Programs that were compiled against framewire.h of release 0.6.0 have these numbers in them.
#include <cstddef>

#include "framewire.h"

static_assert(FW_OUT_OF_MEMORY == -1 && FW_NO_PAGE == -1 && FW_ANY_PORT == -2 && FW_EXACT == -1);
static_assert(FW_OK == 0 && FW_CANCELLED == 2 && FW_SHARE_ENDED == 14 && FW_UNKNOWN_PROGRAM == 17);
static_assert(FW_NO_LINE == 0 && FW_DEBUG == 1 && FW_INFO == 2 && FW_WARNING == 3);
static_assert(FW_STARTING == 0 && FW_RUNNING == 1 && FW_PAUSED == 2 && FW_ENDED == 3);
static_assert(FW_BGRA == 0 && FW_RGBA == 1 && FW_BGR == 2 && FW_RGB == 3 && FW_GREY == 4);
static_assert(FW_TIMED_OUT == 4 && FW_NO_CONTROL == 60 && FW_INPUT_REFUSED == 61);
static_assert(FW_LEFT == 0 && FW_RIGHT == 2 && FW_FORWARD == 4 && FW_REMEMBER == 1 && FW_CONTROL == 2);
static_assert(sizeof(fw_message) == 1024 && sizeof(fw_rect) == 16);

#if SIZE_MAX == UINT64_MAX
static_assert(sizeof(fw_picture) == 32 && offsetof(fw_picture, layout) == 24);

// These may grow, but only after the field that was their last.
static_assert(offsetof(fw_monitor, is_primary) == 32);
static_assert(offsetof(fw_window, area) == 16);
static_assert(offsetof(fw_targets, window_count) == 24);
static_assert(offsetof(fw_frame, skipped) == 56);
static_assert(offsetof(fw_sound, time_ns) == 16);
static_assert(offsetof(fw_server_info, password) == 24);
static_assert(offsetof(fw_capture_options, prioritises_process) == 100);
static_assert(offsetof(fw_capture_options, sound_of) == 104);
static_assert(offsetof(fw_capture_options, waits_for_window) == 116);
static_assert(offsetof(fw_receiver_options, is_insecure) == 48);
static_assert(offsetof(fw_canvas_options, has_sound) == 16);
static_assert(offsetof(fw_server_options, is_insecure) == 52);
static_assert(offsetof(fw_ndi_options, has_constant_rate) == 24);
static_assert(offsetof(fw_recorder_options, has_constant_rate) == 44);
static_assert(offsetof(fw_recorder_options, ca_file) == 48);
static_assert(offsetof(fw_capture_options, has_control) == 120);
static_assert(offsetof(fw_receiver_options, height) == 124);
static_assert(offsetof(fw_server_options, control_password) == 80);
static_assert(offsetof(fw_server_info, control_password) == 40);
static_assert(offsetof(fw_visitor, wants_control) == 44);
static_assert(offsetof(fw_found_server, is_framewire) == 16);
static_assert(offsetof(fw_bytes, count) == 8);
#endif
