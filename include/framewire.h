/* framewire for C, and for every language that can call it. docs/c.md is the guide.
 *
 * A function that returns fw_code gives FW_OK or the cause, and fills `error` unless that is NULL. Texts are
 * UTF-8. Options begin with their own size, and a field of 0 or NULL means the default:
 *
 *     fw_capture_options options = {sizeof options, .max_fps = 144};
 *
 * Later versions add fields at the end of options, and of structs that the library hands out. Use a reader
 * or an actor from one thread at a time; all else is thread-safe. Handles may be closed in any order, once no
 * call uses them. Closing NULL does nothing. */
#ifndef FRAMEWIRE_H
#define FRAMEWIRE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(FRAMEWIRE_BUILDING_C)
#define FW_API __declspec(dllexport)
#else
#define FW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

/* The positive codes are those of framewire/error.hpp, which explains them. Later versions add more. */
typedef int32_t fw_code;
enum {
  FW_OUT_OF_MEMORY = -1,
  FW_OK = 0,
  FW_OTHER = 1,
  FW_CANCELLED = 2,
  FW_BAD_OPTION = 3,
  FW_TIMED_OUT = 4,
  FW_NO_TARGET = 10,
  FW_NO_BACKEND = 11,
  FW_SCREEN_LOCKED = 12,
  FW_TARGET_HIDDEN = 13,
  FW_SHARE_ENDED = 14,
  FW_FEED_CLOSED = 15,
  FW_DISPLAY_SILENT = 16,
  FW_UNKNOWN_PROGRAM = 17,
  FW_PAUSED_BY_HOST = 18,
  FW_CANNOT_LISTEN = 20,
  FW_CANNOT_LISTEN_FOR_WEB = 21,
  FW_NEEDS_LISTEN_ADDRESS = 22,
  FW_NO_SUCH_VIEWER = 23,
  FW_INJECTED_ANSWER = 24,
  FW_UNREACHABLE = 30,
  FW_CONNECTION_LOST = 31,
  FW_SERVER_SILENT = 32,
  FW_PROTOCOL_BROKEN = 33,
  FW_TRY_LATER = 34,
  FW_UNTRUSTED_SERVER = 35,
  FW_CERTIFICATE_CHANGED = 36,
  FW_PASSWORD_NEEDED = 37,
  FW_WRONG_PASSWORD = 38,
  FW_SERVER_IS_INSECURE = 39,
  FW_SERVER_IS_SECURE = 40,
  FW_ASKING = 41,
  FW_REFUSED = 42,
  FW_UNANSWERED = 43,
  FW_SENT_AWAY = 44,
  FW_FILE_EXISTS = 50,
  FW_ENCODER_FAILED = 51,
  FW_NO_NDI_RUNTIME = 52,
  FW_NO_CONTROL = 60,
  FW_INPUT_REFUSED = 61
};

/* One line for people. A longer one is cut short. */
typedef struct fw_message {
  char text[1024];
} fw_message;

/* Basics */

typedef struct fw_rect {
  int32_t x, y, width, height;
} fw_rect;

/* "MAJOR.MINOR.PATCH", of the library that is loaded. */
FW_API const char* fw_version(void);
/* The steady clock of all times here. */
FW_API int64_t fw_now_ns(void);

/* Ends a wait from another thread. Any fw_stop argument may be NULL. A negative timeout never ends. */
typedef struct fw_stop fw_stop;
FW_API fw_code fw_open_stop(fw_stop** stop, fw_message* error);
FW_API void fw_request_stop(fw_stop* stop);
FW_API void fw_close_stop(fw_stop* stop);

/* Keeps the last 1000 messages of the feeds and outputs that name it in their options. The library prints
 * nothing. */
typedef struct fw_log fw_log;
enum { FW_NO_LINE = 0, FW_DEBUG = 1, FW_INFO = 2, FW_WARNING = 3 };
FW_API fw_code fw_open_log(fw_log** log, fw_message* error);
/* Returns the line's level, or FW_NO_LINE on a timeout or a stop. */
FW_API int32_t fw_next_log_line(fw_log* log, int32_t timeout_ms, const fw_stop* stop, fw_message* line);
FW_API void fw_close_log(fw_log* log);

/* What can be captured */

typedef struct fw_monitor {
  const char* name;
  fw_rect area;
  double refresh_hz; /* 0 if unknown */
  int32_t is_primary;
} fw_monitor;

typedef struct fw_window {
  uint64_t id;
  const char* title;
  fw_rect area;
} fw_window;

typedef struct fw_targets {
  const fw_monitor* const* monitors; /* numbered from 1 */
  size_t monitor_count;
  const fw_window* const* windows;
  size_t window_count;
} fw_targets;

/* Fails with FW_NO_BACKEND if nothing can capture here. */
FW_API fw_code fw_list_targets(const char* backend, const fw_stop* stop, const fw_targets** targets,
                               fw_message* error);
FW_API void fw_release_targets(const fw_targets* targets);

/* Feeds: a capture, a receiver or a canvas */

typedef struct fw_feed fw_feed;

/* As the capture options of docs/cli.md. */
typedef struct fw_capture_options {
  size_t size_bytes;
  fw_log* log;
  const char* backend;
  const char* monitor;
  const char* window;
  fw_rect region;
  double scale;
  int32_t width, height; /* instead of scale; a side of 0 follows the other */
  double max_fps;
  const char* sound; /* "default"; or "", which with a window means the sound of its program alone */
  const char* microphone;
  int32_t hides_cursor;
  int32_t prioritises_process; /* on Windows, to keep up with a game */
  const char* sound_of;
  int32_t shows_lock_screen;
  int32_t waits_for_window; /* after the window is closed, until its program opens it again */
  int64_t has_control;      /* for an actor, and for a server that has control */
} fw_capture_options;

typedef struct fw_receiver_options {
  size_t size_bytes;
  fw_log* log;
  const char* address;
  const char* password;    /* without one, a receiver that the server does not know asks its host */
  const char* fingerprint; /* by default, the one that `framewire view` remembers */
  double max_fps;
  int64_t is_insecure;
  const char* name; /* what the host sees; by default the computer's name */
  int64_t wants_pairing;
  /* Gets the six digits when the host is asked, on any thread. By default they go to the log. */
  void (*on_asking)(const char* code, void* context);
  void* context;
  int64_t asks_for_control;
  /* As those of a capture. They are applied on this side. */
  fw_rect region;
  double scale;
  int32_t width, height;
} fw_receiver_options;

typedef struct fw_canvas_options {
  size_t size_bytes;
  double fps;
  int64_t has_sound;
} fw_canvas_options;

enum { FW_STARTING = 0, FW_RUNNING = 1, FW_PAUSED = 2, FW_ENDED = 3 };

FW_API fw_code fw_open_capture(const fw_capture_options* options, const fw_stop* stop, fw_feed** feed,
                               fw_message* error);
FW_API fw_code fw_open_receiver(const fw_receiver_options* options, const fw_stop* stop, fw_feed** feed,
                                fw_message* error);
FW_API fw_code fw_open_canvas(const fw_canvas_options* options, fw_feed** feed, fw_message* error);
/* Returns the state. While paused or ended, `cause` and `reason` tell why; either may be NULL. */
FW_API int32_t fw_feed_state(const fw_feed* feed, fw_code* cause, fw_message* reason);
FW_API double fw_feed_fps(const fw_feed* feed);
/* While paused, nobody gets a new picture or sound. */
FW_API void fw_set_paused(fw_feed* feed, int32_t is_paused);
/* Goes on with another monitor or, unless `window` is NULL, a window. A failure leaves the old one shared. */
FW_API fw_code fw_share(fw_feed* capture, const char* monitor, const char* window, const fw_stop* stop,
                        fw_message* error);
FW_API void fw_close_feed(fw_feed* feed);

/* Pixels */

/* The bytes of a pixel, in their order. A fourth byte is ignored when it is read, and written as 255. */
enum { FW_BGRA = 0, FW_RGBA = 1, FW_BGR = 2, FW_RGB = 3, FW_GREY = 4 };

typedef struct fw_picture {
  const uint8_t* pixels;
  ptrdiff_t stride_bytes;
  int32_t width, height;
  int32_t layout;
} fw_picture;

/* `to` has room for the picture's rows. */
FW_API fw_code fw_convert(const fw_picture* from, uint8_t* to, ptrdiff_t to_stride_bytes, int32_t to_layout,
                          fw_message* error);
/* Shows the picture on a canvas. `changed` covers every change since the last; with none, all is compared. */
FW_API fw_code fw_push_picture(fw_feed* canvas, const fw_picture* picture, const fw_rect* changed,
                               size_t changed_count, fw_message* error);

/* Frames */

typedef struct fw_frame {
  /* FW_BGRA, with a fourth byte of no meaning. It is lent, and valid and unchanged until the frame's release.
   */
  fw_picture picture;
  const fw_rect* dirty; /* all that differs from this reader's previous frame */
  size_t dirty_count;
  int64_t time_ns;
  uint64_t skipped;
} fw_frame;

typedef struct fw_frame_reader fw_frame_reader;
FW_API fw_code fw_open_frame_reader(const fw_feed* feed, fw_frame_reader** reader, fw_message* error);
/* Gives the current picture first, then the newest after each change, and NULL on a timeout or a stop. It
 * fails once the feed has ended. */
FW_API fw_code fw_next_frame(fw_frame_reader* reader, int32_t timeout_ms, const fw_stop* stop,
                             const fw_frame** frame, fw_message* error);
FW_API void fw_release_frame(const fw_frame* frame);
FW_API void fw_close_frame_reader(fw_frame_reader* reader);

/* Looking and acting, as in framewire/observer.hpp, framewire/actor.hpp and docs/acting.md */

/* Both calls give a frame that is dirty all over, or fail, as with FW_TIMED_OUT. */
typedef struct fw_observer fw_observer;
FW_API fw_code fw_open_observer(const fw_feed* feed, fw_observer** observer, fw_message* error);
/* The screen as it is now, also if it stands still. */
FW_API fw_code fw_latest_frame(fw_observer* observer, int32_t timeout_ms, const fw_stop* stop,
                               const fw_frame** frame, fw_message* error);
/* The screen once nothing but a caret has changed for `quiet_ms`. */
FW_API fw_code fw_settled_frame(fw_observer* observer, int32_t quiet_ms, int32_t timeout_ms,
                                const fw_stop* stop, const fw_frame** frame, fw_message* error);
FW_API void fw_close_observer(fw_observer* observer);

typedef struct fw_bytes {
  const uint8_t* data;
  size_t count;
} fw_bytes;

FW_API fw_code fw_encode_png(const fw_frame* frame, const fw_bytes** png, fw_message* error);
FW_API void fw_release_bytes(const fw_bytes* bytes);

/* Each call returns once its input has landed on the desktop. Points are in the pixels of the frames. */
typedef struct fw_actor fw_actor;
enum { FW_LEFT = 0, FW_MIDDLE = 1, FW_RIGHT = 2, FW_BACK = 3, FW_FORWARD = 4 };
FW_API fw_code fw_open_actor(const fw_feed* feed, fw_actor** actor, fw_message* error);
FW_API fw_code fw_move(fw_actor* actor, int32_t x, int32_t y, const fw_stop* stop, fw_message* error);
FW_API fw_code fw_click(fw_actor* actor, int32_t x, int32_t y, int32_t button, int32_t count,
                        const fw_stop* stop, fw_message* error);
FW_API fw_code fw_drag(fw_actor* actor, int32_t x, int32_t y, int32_t to_x, int32_t to_y, int32_t button,
                       const fw_stop* stop, fw_message* error);
FW_API fw_code fw_scroll(fw_actor* actor, int32_t x, int32_t y, int32_t notches_down, int32_t notches_right,
                         const fw_stop* stop, fw_message* error);
FW_API fw_code fw_type(fw_actor* actor, const char* text, const fw_stop* stop, fw_message* error);
/* `keys` is such as "enter" or "ctrl+s". */
FW_API fw_code fw_press(fw_actor* actor, const char* keys, const fw_stop* stop, fw_message* error);
FW_API fw_code fw_hold_keys(fw_actor* actor, const char* keys, const fw_stop* stop, fw_message* error);
FW_API fw_code fw_release_keys(fw_actor* actor, const char* keys, fw_message* error);
FW_API void fw_close_actor(fw_actor* actor);

/* Sound: 48 kHz, each sample a left and a right level */

typedef struct fw_sound {
  const int16_t* levels;
  size_t sample_count;
  int64_t time_ns; /* of the first sample */
} fw_sound;

typedef struct fw_sound_reader fw_sound_reader;
FW_API fw_code fw_open_sound_reader(const fw_feed* feed, fw_sound_reader** reader, fw_message* error);
/* Gives the blocks in order, and otherwise acts as fw_next_frame. */
FW_API fw_code fw_next_sound(fw_sound_reader* reader, int32_t timeout_ms, const fw_stop* stop,
                             const fw_sound** sound, fw_message* error);
FW_API void fw_release_sound(const fw_sound* sound);
FW_API void fw_close_sound_reader(fw_sound_reader* reader);
/* Push it as it is played, in blocks of about 10 ms. */
FW_API fw_code fw_push_sound(fw_feed* canvas, const int16_t* levels, size_t sample_count, fw_message* error);

/* Outputs */

/* As the options of `framewire serve`. */
typedef struct fw_server_options {
  size_t size_bytes;
  fw_log* log;
  const char* listen;
  const char* password;       /* by default one that ends with the server */
  const char* announced_name; /* none by default; "" for the computer's */
  int32_t web_port;           /* or FW_NO_PAGE, or FW_ANY_PORT */
  int32_t quality;            /* 1 to 100, or FW_EXACT */
  int32_t max_viewers;
  int32_t is_insecure;
  int64_t codec; /* one of FW_CODEC_* */
  int32_t keeps_password;
  int32_t takes_no_requests;
  int64_t has_control; /* passes on the input of viewers who are given control; the feed must have it too */
  const char* control_password;
} fw_server_options;
enum { FW_NO_PAGE = -1, FW_ANY_PORT = -2 };
enum { FW_EXACT = -1 };
enum { FW_CODEC_AUTO = 0, FW_CODEC_MOTION = 1, FW_CODEC_H264 = 2 };

/* A description lasts as long as its server. After the password has changed, ask for a new description. What
 * does not apply is "". */
typedef struct fw_server_info {
  const char* address;
  const char* web_url;
  const char* fingerprint;
  const char* password;
  const char* join_link;
  const char* control_password;
} fw_server_info;

typedef struct fw_server fw_server;
FW_API fw_code fw_open_server(const fw_feed* feed, const fw_server_options* options, fw_server** server,
                              fw_message* error);
FW_API const fw_server_info* fw_describe_server(const fw_server* server);
FW_API int32_t fw_count_viewers(const fw_server* server);
FW_API void fw_close_server(fw_server* server);

/* Access, as in framewire/access.hpp and docs/access.md */

/* A viewer, a request or a paired device. What does not apply is "" or 0. */
typedef struct fw_visitor {
  const char* id;
  const char* name; /* the visitor chose it, so it proves nothing */
  const char* address;
  const char* code; /* of a request; allow it only if the viewer shows the same six digits */
  int32_t is_paired;
  int32_t wants_pairing;
  int32_t has_control;
  int32_t wants_control;
} fw_visitor;

typedef struct fw_visitors {
  const fw_visitor* const* items;
  size_t count;
} fw_visitors;

enum { FW_VIEWERS = 0, FW_REQUESTS = 1, FW_ABSENT = 2 };
FW_API fw_code fw_list_visitors(const fw_server* server, int32_t kind, const fw_visitors** visitors,
                                fw_message* error);
FW_API fw_code fw_list_paired_devices(const fw_visitors** devices, fw_message* error);
FW_API void fw_release_visitors(const fw_visitors* visitors);

/* `who` is an id or a name. `flags` is 0, or a sum of these. */
enum { FW_REMEMBER = 1, FW_CONTROL = 2 };
FW_API fw_code fw_allow(fw_server* server, const char* who, uint32_t flags, fw_message* error);
FW_API fw_code fw_kick(fw_server* server, const char* who, fw_message* error);
FW_API fw_code fw_renew_password(fw_server* server, fw_message* error);
FW_API fw_code fw_forget_device(const char* name_or_id, fw_message* error);

/* Servers on this network. Anyone can announce anything, so an entry proves nothing. */

typedef struct fw_found_server {
  const char* name;
  const char* address;
  int32_t is_framewire; /* other VNC servers announce themselves in the same way */
} fw_found_server;

typedef struct fw_found_servers {
  const fw_found_server* const* items;
  size_t count;
} fw_found_servers;

/* Listens for so long; 1500 ms is usual. */
FW_API fw_code fw_find_servers(int32_t duration_ms, const fw_stop* stop, const fw_found_servers** servers,
                               fw_message* error);
FW_API void fw_release_found_servers(const fw_found_servers* servers);

/* The other outputs */

typedef struct fw_ndi_options {
  size_t size_bytes;
  fw_log* log;
  const char* name;
  int64_t has_constant_rate;
} fw_ndi_options;

typedef struct fw_ndi_sender fw_ndi_sender;
FW_API fw_code fw_open_ndi_sender(const fw_feed* feed, const fw_ndi_options* options, fw_ndi_sender** sender,
                                  fw_message* error);
/* The name that receivers list. It lasts as long as the sender. */
FW_API const char* fw_ndi_source_name(const fw_ndi_sender* sender);
FW_API void fw_close_ndi_sender(fw_ndi_sender* sender);

/* As the options of `framewire record`. */
typedef struct fw_recorder_options {
  size_t size_bytes;
  fw_log* log;
  const char* target;
  const char* encoder;
  int64_t bits_per_second;
  int32_t overwrites;
  int32_t has_constant_rate;
  const char* ca_file;
  int64_t has_variable_rate;
} fw_recorder_options;

typedef struct fw_recorder fw_recorder;
FW_API fw_code fw_open_recorder(const fw_feed* feed, const fw_recorder_options* options, const fw_stop* stop,
                                fw_recorder** recorder, fw_message* error);
/* Waits until the file is complete, and tells if it failed. Closing does the same, but tells only the log. */
FW_API fw_code fw_finish_recording(fw_recorder* recorder, const fw_stop* stop, fw_message* error);
FW_API void fw_close_recorder(fw_recorder* recorder);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
