<?xml version="1.0" encoding="UTF-8"?>
<!-- The message signatures of version 1 of wlroots' protocols for a keyboard, a pointer and the clipboard, which
     distributions do not package. Their order is their opcode. -->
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

  <interface name="zwlr_data_control_manager_v1" version="1">
    <request name="create_data_source"> <arg name="id" type="new_id" interface="zwlr_data_control_source_v1"/> </request>
    <request name="get_data_device">
      <arg name="id" type="new_id" interface="zwlr_data_control_device_v1"/>
      <arg name="seat" type="object" interface="wl_seat"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="zwlr_data_control_device_v1" version="1">
    <request name="set_selection">
      <arg name="source" type="object" interface="zwlr_data_control_source_v1" allow-null="true"/>
    </request>
    <request name="destroy" type="destructor"/>

    <event name="data_offer"> <arg name="id" type="new_id" interface="zwlr_data_control_offer_v1"/> </event>
    <event name="selection">
      <arg name="id" type="object" interface="zwlr_data_control_offer_v1" allow-null="true"/>
    </event>
    <event name="finished"/>
  </interface>

  <interface name="zwlr_data_control_source_v1" version="1">
    <request name="offer"> <arg name="mime_type" type="string"/> </request>
    <request name="destroy" type="destructor"/>

    <event name="send"> <arg name="mime_type" type="string"/> <arg name="file" type="fd"/> </event>
    <event name="cancelled"/>
  </interface>

  <interface name="zwlr_data_control_offer_v1" version="1">
    <request name="receive"> <arg name="mime_type" type="string"/> <arg name="file" type="fd"/> </request>
    <request name="destroy" type="destructor"/>

    <event name="offer"> <arg name="mime_type" type="string"/> </event>
  </interface>
</protocol>
