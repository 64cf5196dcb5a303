<?xml version="1.0" encoding="UTF-8"?>
<!-- The message signatures that we use of ext-image-copy-capture, ext-image-capture-source and
     ext-foreign-toplevel-list, all version 1, which Debian 12's wayland-protocols lacks. Their order is their
     opcode. -->
<protocol name="ext_image_copy_capture_v1">
  <interface name="ext_foreign_toplevel_list_v1" version="1">
    <request name="stop"/>
    <request name="destroy" type="destructor"/>
    <event name="toplevel"> <arg name="handle" type="new_id" interface="ext_foreign_toplevel_handle_v1"/> </event>
    <event name="finished"/>
  </interface>

  <interface name="ext_foreign_toplevel_handle_v1" version="1">
    <request name="destroy" type="destructor"/>
    <event name="closed"/>
    <event name="done"/>
    <event name="title"> <arg name="title" type="string"/> </event>
    <event name="app_id"> <arg name="app_id" type="string"/> </event>
    <event name="identifier"> <arg name="identifier" type="string"/> </event>
  </interface>

  <interface name="ext_image_capture_source_v1" version="1">
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="ext_output_image_capture_source_manager_v1" version="1">
    <request name="create_source">
      <arg name="source" type="new_id" interface="ext_image_capture_source_v1"/>
      <arg name="output" type="object" interface="wl_output"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="ext_foreign_toplevel_image_capture_source_manager_v1" version="1">
    <request name="create_source">
      <arg name="source" type="new_id" interface="ext_image_capture_source_v1"/>
      <arg name="toplevel" type="object" interface="ext_foreign_toplevel_handle_v1"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="ext_image_copy_capture_manager_v1" version="1">
    <request name="create_session">
      <arg name="session" type="new_id" interface="ext_image_copy_capture_session_v1"/>
      <arg name="source" type="object" interface="ext_image_capture_source_v1"/>
      <arg name="options" type="uint"/>
    </request>
    <!-- Never sent, so its types are left open. -->
    <request name="create_pointer_cursor_session"/>
    <request name="destroy" type="destructor"/>

    <enum name="options" bitfield="true"> <entry name="paint_cursors" value="1"/> </enum>
  </interface>

  <interface name="ext_image_copy_capture_session_v1" version="1">
    <request name="create_frame">
      <arg name="frame" type="new_id" interface="ext_image_copy_capture_frame_v1"/>
    </request>
    <request name="destroy" type="destructor"/>

    <event name="buffer_size"> <arg name="width" type="uint"/> <arg name="height" type="uint"/> </event>
    <event name="shm_format"> <arg name="format" type="uint"/> </event>
    <event name="dmabuf_device"> <arg name="device" type="array"/> </event>
    <event name="dmabuf_format"> <arg name="format" type="uint"/> <arg name="modifiers" type="array"/> </event>
    <event name="done"/>
    <event name="stopped"/>
  </interface>

  <interface name="ext_image_copy_capture_frame_v1" version="1">
    <request name="destroy" type="destructor"/>
    <request name="attach_buffer"> <arg name="buffer" type="object" interface="wl_buffer"/> </request>
    <request name="damage_buffer">
      <arg name="x" type="int"/> <arg name="y" type="int"/>
      <arg name="width" type="int"/> <arg name="height" type="int"/>
    </request>
    <request name="capture"/>

    <event name="transform"> <arg name="transform" type="uint"/> </event>
    <event name="damage">
      <arg name="x" type="int"/> <arg name="y" type="int"/>
      <arg name="width" type="int"/> <arg name="height" type="int"/>
    </event>
    <event name="presentation_time">
      <arg name="seconds_high" type="uint"/> <arg name="seconds_low" type="uint"/>
      <arg name="nanoseconds" type="uint"/>
    </event>
    <event name="ready"/>
    <event name="failed"> <arg name="reason" type="uint"/> </event>

    <enum name="failure_reason">
      <entry name="unknown" value="0"/> <entry name="buffer_constraints" value="1"/> <entry name="stopped" value="2"/>
    </enum>
  </interface>
</protocol>
