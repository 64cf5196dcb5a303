<?xml version="1.0" encoding="UTF-8"?>
<!-- The message signatures of version 1 of ext-data-control, which Debian 12 does not package. Their order is their
     opcode. -->
<protocol name="data_control">
  <interface name="ext_data_control_manager_v1" version="1">
    <request name="create_data_source"> <arg name="id" type="new_id" interface="ext_data_control_source_v1"/> </request>
    <request name="get_data_device">
      <arg name="id" type="new_id" interface="ext_data_control_device_v1"/>
      <arg name="seat" type="object" interface="wl_seat"/>
    </request>
    <request name="destroy" type="destructor"/>
  </interface>

  <interface name="ext_data_control_device_v1" version="1">
    <request name="set_selection">
      <arg name="source" type="object" interface="ext_data_control_source_v1" allow-null="true"/>
    </request>
    <request name="destroy" type="destructor"/>

    <event name="data_offer"> <arg name="id" type="new_id" interface="ext_data_control_offer_v1"/> </event>
    <event name="selection">
      <arg name="id" type="object" interface="ext_data_control_offer_v1" allow-null="true"/>
    </event>
    <event name="finished"/>
    <event name="primary_selection">
      <arg name="id" type="object" interface="ext_data_control_offer_v1" allow-null="true"/>
    </event>
  </interface>

  <interface name="ext_data_control_source_v1" version="1">
    <request name="offer"> <arg name="mime_type" type="string"/> </request>
    <request name="destroy" type="destructor"/>

    <event name="send"> <arg name="mime_type" type="string"/> <arg name="file" type="fd"/> </event>
    <event name="cancelled"/>
  </interface>

  <interface name="ext_data_control_offer_v1" version="1">
    <request name="receive"> <arg name="mime_type" type="string"/> <arg name="file" type="fd"/> </request>
    <request name="destroy" type="destructor"/>

    <event name="offer"> <arg name="mime_type" type="string"/> </event>
  </interface>
</protocol>
