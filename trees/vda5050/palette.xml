<?xml version="1.0" encoding="UTF-8"?>
<!-- The leaves of every VDA 5050 vehicle, and the actions of the virtual one. In Groot2: Import Models. -->
<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="DriveTo">
      <input_port name="x" type="double">Metres</input_port>
      <input_port name="y" type="double">Metres</input_port>
      <input_port name="theta" type="double">Radians. Any heading will do if it is left out</input_port>
      <input_port name="map" type="std::string">The vehicle's own if it is left out</input_port>
    </Action>
    <Action ID="DriveToStation">
      <input_port name="station" type="std::string">A station or a node of the layout</input_port>
    </Action>
    <Condition ID="Automatic"/>
    <Condition ID="IsLoaded"/>
    <Condition ID="Localized"/>
    <Condition ID="Paused"/>
    <Condition ID="SafetyClear"/>
    <Action ID="pick" repeatable="false">
      <input_port name="stationType" type="std::string">floor</input_port>
      <input_port name="loadType" type="std::string">EPAL</input_port>
      <input_port name="duration" type="double">Seconds</input_port>
      <output_port name="result" type="std::string"/>
    </Action>
    <Action ID="drop" repeatable="false">
      <input_port name="stationType" type="std::string">floor</input_port>
      <input_port name="loadType" type="std::string">EPAL</input_port>
      <input_port name="duration" type="double">Seconds</input_port>
      <output_port name="result" type="std::string"/>
    </Action>
    <Action ID="startCharging">
      <output_port name="result" type="std::string"/>
    </Action>
    <Action ID="stopCharging">
      <output_port name="result" type="std::string"/>
    </Action>
  </TreeNodesModel>
</root>
