<?xml version="1.0" encoding="UTF-8"?>
<!-- The message signatures of wlr-screencopy up to version 2, which distributions do not package. Their order is
     their opcode. Version 3 adds only GPU buffers. -->
<protocol name="wlr_screencopy_unstable_v1">
  <interface name="zwlr_screencopy_manager_v1" version="2">
    <request name="capture_output">
      <arg name="frame" type="new_id" interface="zwlr_screencopy_frame_v1"/>
      <arg name="with_cursor" type="int"/>
      <arg name="output" type="object" interface="wl_output"/>
    </request>
    <request name="capture_output_region">
      <arg name="frame" type="new_id" interface="zwlr_screencopy_frame_v1"/>
      <arg name="with_cursor" type="int"/>
      <arg name="output" type="object" interface="wl_output"/>
      <arg name="x" type="int"/> <arg name="y" type="int"/>
      <arg name="width" type="int"/> <arg name="height" type="int"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="zwlr_screencopy_frame_v1" version="2">
    <request name="copy"> <arg name="buffer" type="object" interface="wl_buffer"/> </request>
    <request name="destroy" type="destructor"/>

    <event name="buffer">
      <arg name="format" type="uint"/>
      <arg name="width" type="uint"/> <arg name="height" type="uint"/>
      <arg name="stride_bytes" type="uint"/>
    </event>
    <event name="flags"> <arg name="flags" type="uint"/> </event>
    <event name="ready">
      <arg name="seconds_high" type="uint"/> <arg name="seconds_low" type="uint"/>
      <arg name="nanoseconds" type="uint"/>
    </event>
    <event name="failed"/>

    <request name="copy_with_damage" since="2"> <arg name="buffer" type="object" interface="wl_buffer"/> </request>
    <event name="damage" since="2">
      <arg name="x" type="uint"/> <arg name="y" type="uint"/>
      <arg name="width" type="uint"/> <arg name="height" type="uint"/>
    </event>

    <enum name="flags" bitfield="true"> <entry name="y_invert" value="1"/> </enum>
  </interface>
</protocol>
