<?xml version="1.0" encoding="UTF-8"?>
<!-- The simulated robot's leaves and Sortie's nodes that the examples use. In Groot2: Import Models. -->
<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="Announce">
      <input_port name="text" type="std::string">What to say</input_port>
    </Action>
    <Condition ID="BatteryAbove" script="robot.battery &gt; threshold">
      <input_port name="threshold" type="double" default="20">Percent</input_port>
    </Condition>
    <Action ID="BlockPath">
      <input_port name="ms" type="unsigned int" default="1000">How long PathClear is false</input_port>
    </Action>
    <Decorator ID="CachedCondition">
      <input_port name="keep" type="std::string" default="SUCCESS">SUCCESS, or ANY to keep a failure too</input_port>
    </Decorator>
    <Action ID="Charge">
      <input_port name="target" type="double" default="100">Percent. The robot must be docked</input_port>
    </Action>
    <Action ID="Dock"/>
    <Action ID="DriveTo">
      <input_port name="goal">The name of a place, or x;y in metres</input_port>
      <input_port name="speed" type="double" default="10">Metres a second</input_port>
      <output_port name="distance" type="double">Metres driven</output_port>
    </Action>
    <Action ID="DropOff">
      <output_port name="item" type="std::string">What the robot carried</output_port>
    </Action>
    <Control ID="Finally"/>
    <Decorator ID="ForEach">
      <input_port name="items">A list</input_port>
      <output_port name="item">The current item</output_port>
      <output_port name="index" type="unsigned int">Its position, from 0</output_port>
    </Decorator>
    <Condition ID="IsDocked"/>
    <Condition ID="IsLoaded"/>
    <Action ID="OpenDoor">
      <input_port name="door" type="std::string" default="door">The door of bay-2 is locked</input_port>
    </Action>
    <Condition ID="PathClear"/>
    <Action ID="PickUp">
      <input_port name="item" type="std::string" default="box">One whose name begins with "slippery" slips every other time</input_port>
    </Action>
    <Decorator ID="Restartable"/>
    <Decorator ID="RestartOnChange">
      <input_port name="entry">The entry to watch</input_port>
    </Decorator>
    <Action ID="ScanArea">
      <input_port name="ms" type="unsigned int" default="200">How long to scan</input_port>
      <output_port name="temperature" type="double">Degrees Celsius</output_port>
    </Action>
    <Action ID="TakePhoto">
      <output_port name="photo" type="std::string">The name of the file</output_port>
    </Action>
    <Decorator ID="Throttle">
      <input_port name="min_interval_ms" type="unsigned int" default="100">The least time between two ticks of the child</input_port>
    </Decorator>
    <Decorator ID="Uninterruptible"/>
    <Action ID="Work">
      <input_port name="ms" type="unsigned int" default="100">How long it takes</input_port>
      <input_port name="fail" type="bool" default="false">Whether it fails</input_port>
      <input_port name="value">Any value</input_port>
      <output_port name="result">The same value</output_port>
    </Action>
  </TreeNodesModel>
</root>
