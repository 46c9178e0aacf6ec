<?xml version="1.0" encoding="UTF-8"?>
<!-- One round of the site. Whenever the battery runs low the robot charges, then goes on where it left off. -->
<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <!-- Reactive: the guard is checked on every tick, and interrupts the round. -->
    <ReactiveSequence name="patrol">
      <!-- Not reactive: once charging has begun it goes on to 90%, and does not stop at 31%. -->
      <Fallback name="battery guard">
        <BatteryAbove threshold="30"/>
        <Sequence name="return to charge">
          <Dock/>
          <Charge target="90"/>
        </Sequence>
      </Fallback>
      <!-- With memory: an interruption does not send the robot back to the first stop. -->
      <SequenceWithMemory name="round">
        <SubTree ID="Visit" name="gate" place="gate"/>
        <SubTree ID="Visit" name="storage" place="storage"/>
        <SubTree ID="Visit" name="office" place="office"/>
        <SubTree ID="Visit" name="bay 1" place="bay-1"/>
      </SequenceWithMemory>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="Visit">
    <Sequence>
      <DriveTo goal="{place}"/>
      <ScanArea/>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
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
    <SubTree ID="Visit">
      <input_port name="place">Where to go and look</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
