<?xml version="1.0" encoding="UTF-8"?>
<!-- The message signatures of version 1 of wlroots' protocols for a keyboard and a pointer, which distributions
     do not package. Their order is their opcode. -->
<protocol name="wlroots_control">
  <interface name="zwp_virtual_keyboard_manager_v1" version="1">
    <request name="create_virtual_keyboard">
      <arg name="seat" type="object" interface="wl_seat"/>
      <arg name="id" type="new_id" interface="zwp_virtual_keyboard_v1"/>
    </request>
  </interface>

  <interface name="zwp_virtual_keyboard_v1" version="1">
    <request name="keymap">
      <arg name="format" type="uint"/> <arg name="file" type="fd"/> <arg name="size_bytes" type="uint"/>
    </request>
    <request name="key">
      <arg name="time_ms" type="uint"/> <arg name="key" type="uint"/> <arg name="state" type="uint"/>
    </request>
    <request name="modifiers">
      <arg name="depressed" type="uint"/> <arg name="latched" type="uint"/> <arg name="locked" type="uint"/>
      <arg name="group" type="uint"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="zwlr_virtual_pointer_manager_v1" version="1">
    <request name="create_virtual_pointer">
      <arg name="seat" type="object" interface="wl_seat" allow-null="true"/>
      <arg name="id" type="new_id" interface="zwlr_virtual_pointer_v1"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="zwlr_virtual_pointer_v1" version="1">
    <request name="motion">
      <arg name="time_ms" type="uint"/> <arg name="dx" type="fixed"/> <arg name="dy" type="fixed"/>
    </request>
    <request name="motion_absolute">
      <arg name="time_ms" type="uint"/>
      <arg name="x" type="uint"/> <arg name="y" type="uint"/>
      <arg name="width" type="uint"/> <arg name="height" type="uint"/>
    </request>
    <request name="button">
      <arg name="time_ms" type="uint"/> <arg name="button" type="uint"/> <arg name="state" type="uint"/>
    </request>
    <request name="axis">
      <arg name="time_ms" type="uint"/> <arg name="axis" type="uint"/> <arg name="value" type="fixed"/>
    </request>
    <request name="frame"/>
    <request name="axis_source"> <arg name="source" type="uint"/> </request>
    <request name="axis_stop"> <arg name="time_ms" type="uint"/> <arg name="axis" type="uint"/> </request>
    <request name="axis_discrete">
      <arg name="time_ms" type="uint"/> <arg name="axis" type="uint"/> <arg name="value" type="fixed"/>
      <arg name="notches" type="int"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>
</protocol>
