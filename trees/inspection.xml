<?xml version="1.0" encoding="UTF-8"?>
<!-- Inspects each place of a list, with the thermal scan and the photo at the same time. -->
<root BTCPP_format="4" main_tree_to_execute="Inspection">
  <BehaviorTree ID="Inspection">
    <Sequence name="inspection">
      <Script code="hot_spots := 0"/>
      <Fallback name="enough charge for the trip">
        <BatteryAbove threshold="70"/>
        <Sequence>
          <Dock/>
          <Charge target="90"/>
        </Sequence>
      </Fallback>
      <ForEach items="gate;storage;office" item="{place}">
        <Sequence>
          <DriveTo goal="{place}"/>
          <!-- Both must succeed. If one fails, the other is cancelled. -->
          <Parallel name="measure" success_count="2" failure_count="1">
            <ScanArea ms="400" temperature="{temperature}"/>
            <TakePhoto photo="{photo}"/>
          </Parallel>
          <Announce text="This place is too warm" _skipIf="temperature &lt; 23" _onSuccess="hot_spots += 1"/>
        </Sequence>
      </ForEach>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <Action ID="Announce">
      <input_port name="text" type="std::string">What to say</input_port>
    </Action>
    <Condition ID="BatteryAbove" script="robot.battery &gt; threshold">
      <input_port name="threshold" type="double" default="20">Percent</input_port>
    </Condition>
    <Action ID="Charge">
      <input_port name="target" type="double" default="100">Percent. The robot must be docked</input_port>
    </Action>
    <Action ID="Dock"/>
    <Action ID="DriveTo">
      <input_port name="goal">The name of a place, or x;y in metres</input_port>
      <input_port name="speed" type="double" default="10">Metres a second</input_port>
      <output_port name="distance" type="double">Metres driven</output_port>
    </Action>
    <Action ID="ScanArea">
      <input_port name="ms" type="unsigned int" default="200">How long to scan</input_port>
      <output_port name="temperature" type="double">Degrees Celsius</output_port>
    </Action>
    <Action ID="TakePhoto">
      <output_port name="photo" type="std::string">The name of the file</output_port>
    </Action>
  </TreeNodesModel>
</root>
