<?xml version="1.0" encoding="UTF-8"?>
<!-- The Nav2 leaves that the ROS 2 bridge offers. Humble has no docking. In Groot2: Import Models. -->
<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="BackUp">
      <input_port name="backup_dist" type="double" default="0.15">Metres</input_port>
      <input_port name="backup_speed" type="double" default="0.025">Metres a second</input_port>
      <input_port name="time_allowance" type="double" default="10.0">Seconds</input_port>
      <input_port name="disable_collision_checks" type="bool">Needs a Nav2 newer than Jazzy</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="DockRobot">
      <input_port name="use_dock_id" type="bool" default="true">False to use dock_pose</input_port>
      <input_port name="dock_id" type="std::string">A dock in the robot's database</input_port>
      <input_port name="dock_pose" type="geometry_msgs::msg::PoseStamped">Where the dock is</input_port>
      <input_port name="dock_type" type="std::string">The dock's plug-in</input_port>
      <input_port name="max_staging_time" type="double" default="1000.0">Seconds</input_port>
      <input_port name="navigate_to_staging_pose" type="bool" default="true">Whether to drive to the dock first</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="success" type="bool"/>
      <output_port name="num_retries" type="int"/>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="FollowWaypoints">
      <input_port name="goals" type="std::vector&lt;geometry_msgs::msg::PoseStamped&gt;">The poses to stop at</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="NavigateThroughPoses">
      <input_port name="goals" type="std::vector&lt;geometry_msgs::msg::PoseStamped&gt;">The poses to pass</input_port>
      <input_port name="behavior_tree" type="std::string">A tree file on the robot. Default: the navigator's own</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="NavigateToPose">
      <input_port name="goal" type="geometry_msgs::msg::PoseStamped">x;y;yaw in metres and radians</input_port>
      <input_port name="behavior_tree" type="std::string">A tree file on the robot. Default: the navigator's own</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="Spin">
      <input_port name="spin_dist" type="double" default="1.57">Radians, counterclockwise</input_port>
      <input_port name="time_allowance" type="double" default="10.0">Seconds</input_port>
      <input_port name="disable_collision_checks" type="bool">Needs a Nav2 newer than Jazzy</input_port>
      <input_port name="is_recovery" type="bool">Ignored</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="UndockRobot">
      <input_port name="dock_type" type="std::string">The dock's plug-in</input_port>
      <input_port name="max_undocking_time" type="double" default="30.0">Seconds</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="success" type="bool"/>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
    <Action ID="Wait">
      <input_port name="wait_duration" type="double" default="1.0">Seconds</input_port>
      <input_port name="server_name" type="std::string">One that the bridge's file allows</input_port>
      <input_port name="server_timeout">Ignored</input_port>
      <output_port name="error_code_id" type="int"/>
      <output_port name="error_msg" type="std::string"/>
    </Action>
  </TreeNodesModel>
</root>
