<?xml version="1.0" encoding="UTF-8"?>
<!-- Takes a Nav2 robot round three stops and back to where it began. Put in stops that are free on your map. -->
<root BTCPP_format="4" main_tree_to_execute="Round">
  <BehaviorTree ID="Round">
    <Sequence>
      <Script code="home := robot.pose"/>
      <ForEach items='json:["0.5;0.5;0", "1.5;0.5;-1.57", "1.5;-0.5;3.14"]' item="{stop}">
        <Sequence>
          <RecoveryNode name="reach the stop" number_of_retries="2">
            <NavigateToPose goal="{stop}"/>
            <Sleep name="let the way clear" msec="5000"/>
          </RecoveryNode>
          <Spin name="look around" spin_dist="3.14"/>
        </Sequence>
      </ForEach>
      <NavigateToPose name="go home" goal="{home}"/>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <Action ID="NavigateToPose">
      <input_port name="goal" type="geometry_msgs::msg::PoseStamped">x;y;yaw in metres and radians</input_port>
    </Action>
    <Action ID="Spin">
      <input_port name="spin_dist" type="double" default="1.57">Radians, counterclockwise</input_port>
    </Action>
  </TreeNodesModel>
</root>
