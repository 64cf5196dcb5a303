/* Serves the screen, receives it again, and prints the first ten frames' middle pixels.
 * Usage: plain_c [BACKEND] */
#include <framewire.h>
#include <stdio.h>

static fw_code print_frames(fw_frame_reader* reader, fw_message* error) {
  for (int number = 1; number <= 10; ++number) {
    const fw_frame* frame = NULL;
    const fw_code code = fw_next_frame(reader, 5000, NULL, &frame, error);
    if (code != FW_OK || !frame) return code; /* With no frame, the screen is still. */

    const fw_picture picture = frame->picture;
    const uint8_t* row = picture.pixels + picture.height / 2 * picture.stride_bytes;
    const uint8_t* middle = row + (ptrdiff_t)(picture.width / 2) * 4;
    printf("frame %d: %dx%d, middle pixel %d %d %d\n", number, picture.width, picture.height, middle[2],
           middle[1], middle[0]);
    fw_release_frame(frame);
  }
  return FW_OK;
}

int main(int argc, char** argv) {
  fw_feed* capture = NULL;
  fw_server* server = NULL;
  fw_feed* receiver = NULL;
  fw_frame_reader* reader = NULL;
  fw_message error;

  const fw_capture_options what = {sizeof what, .backend = argc > 1 ? argv[1] : NULL, .max_fps = 144};
  const fw_server_options where = {sizeof where, .listen = "127.0.0.1:0", .web_port = FW_NO_PAGE};
  fw_code code = fw_open_capture(&what, NULL, &capture, &error);
  if (code == FW_OK) code = fw_open_server(capture, &where, &server, &error);
  if (code == FW_OK) {
    const fw_server_info* info = fw_describe_server(server);
    const fw_receiver_options from = {sizeof from, .address = info->address, .password = info->password,
                                      .fingerprint = info->fingerprint};
    code = fw_open_receiver(&from, NULL, &receiver, &error);
  }
  if (code == FW_OK) code = fw_open_frame_reader(receiver, &reader, &error);
  if (code == FW_OK) code = print_frames(reader, &error);
  if (code != FW_OK) fprintf(stderr, "%s\n", error.text);

  fw_close_frame_reader(reader);
  fw_close_feed(receiver);
  fw_close_server(server);
  fw_close_feed(capture);
  return code == FW_OK ? 0 : 1;
}
