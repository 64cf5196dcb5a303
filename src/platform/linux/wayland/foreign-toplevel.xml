<?xml version="1.0" encoding="UTF-8"?>
<!-- The message signatures of version 1 of wlr-foreign-toplevel-management, which distributions do not package.
     Their order is their opcode. -->
<protocol name="wlr_foreign_toplevel_management_unstable_v1">
  <interface name="zwlr_foreign_toplevel_manager_v1" version="1">
    <request name="stop"/>

    <event name="toplevel"> <arg name="handle" type="new_id" interface="zwlr_foreign_toplevel_handle_v1"/> </event>
    <event name="finished"/>
  </interface>

  <interface name="zwlr_foreign_toplevel_handle_v1" version="1">
    <request name="set_maximized"/>
    <request name="unset_maximized"/>
    <request name="set_minimized"/>
    <request name="unset_minimized"/>
    <request name="activate"> <arg name="seat" type="object" interface="wl_seat"/> </request>
    <request name="close"/>
    <request name="set_rectangle">
      <arg name="surface" type="object" interface="wl_surface"/>
      <arg name="x" type="int"/> <arg name="y" type="int"/>
      <arg name="width" type="int"/> <arg name="height" type="int"/>
    </request>
    <request name="destroy" type="destructor"/>

    <event name="title"> <arg name="title" type="string"/> </event>
    <event name="app_id"> <arg name="app_id" type="string"/> </event>
    <event name="output_enter"> <arg name="output" type="object" interface="wl_output"/> </event>
    <event name="output_leave"> <arg name="output" type="object" interface="wl_output"/> </event>
    <event name="state"> <arg name="states" type="array"/> </event>
    <event name="done"/>
    <event name="closed"/>

    <enum name="state"> <entry name="activated" value="2"/> </enum>
  </interface>
</protocol>
