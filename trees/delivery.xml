<?xml version="1.0" encoding="UTF-8"?>
<!--
  Fetches a crate and delivers it. On the simulated robot the first grasp slips and the door of bay-2 is locked.
  It can be interrupted anywhere: a preemption or a retry starts the delivery over and fetches only if the crate is not
  on board, a grasp or a drop is never cut short, and however the mission stops, a crate on board goes back to the storage.
-->
<root BTCPP_format="4" main_tree_to_execute="Delivery">
  <BehaviorTree ID="Delivery">
    <Sequence name="delivery">
      <Restartable name="charge">
        <Fallback name="enough charge for the trip">
          <BatteryAbove threshold="60"/>
          <Sequence>
            <Dock/>
            <Charge target="90"/>
          </Sequence>
        </Fallback>
      </Restartable>
      <ScriptCondition name="nothing on board" code="!robot.IsLoaded"/>
      <Finally name="never keep the crate">
        <Restartable name="deliver">
          <Sequence>
            <Sequence name="fetch" _skipIf="robot.IsLoaded">
              <DriveTo goal="storage"/>
              <Uninterruptible>
                <RetryUntilSuccessful name="grasp" num_attempts="3">
                  <PickUp item="slippery crate"/>
                </RetryUntilSuccessful>
              </Uninterruptible>
            </Sequence>
            <Fallback name="first bay that opens">
              <SubTree ID="Enter" name="usual bay" bay="bay-2" entered="{delivered_to}"/>
              <SubTree ID="Enter" name="spare bay" bay="bay-1" entered="{delivered_to}"/>
            </Fallback>
            <Uninterruptible>
              <DropOff item="{delivered}"/>
            </Uninterruptible>
          </Sequence>
        </Restartable>
        <Sequence name="take it back" _skipIf="!robot.IsLoaded">
          <DriveTo goal="storage"/>
          <DropOff/>
        </Sequence>
      </Finally>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Enter">
    <Sequence _onSuccess="entered := bay">
      <Timeout msec="5000">
        <OpenDoor door="{bay}"/>
      </Timeout>
      <DriveTo goal="{bay}"/>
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
    <Action ID="DropOff">
      <output_port name="item" type="std::string">What the robot carried</output_port>
    </Action>
    <Action ID="OpenDoor">
      <input_port name="door" type="std::string" default="door">The door of bay-2 is locked</input_port>
    </Action>
    <Action ID="PickUp">
      <input_port name="item" type="std::string" default="box">One whose name begins with "slippery" slips every other time</input_port>
    </Action>
    <Control ID="Finally"/>
    <Decorator ID="Restartable"/>
    <Decorator ID="Uninterruptible"/>
    <SubTree ID="Enter">
      <input_port name="bay">The bay to try</input_port>
      <output_port name="entered">The bay, once the robot is in it</output_port>
    </SubTree>
  </TreeNodesModel>
</root>
