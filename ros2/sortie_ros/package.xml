<?xml version="1.0"?>
<package format="3">
  <name>sortie_ros</name>
  <version>0.2.0</version>
  <description>Lets Sortie drive a ROS 2 robot: Nav2, and any other action, service or topic.</description>
  <maintainer email="sortie@example.invalid">The Sortie project</maintainer>
  <license>Same as Sortie</license>

  <exec_depend>action_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosidl_runtime_py</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>tf2_ros_py</exec_depend>

  <test_depend>python3-pytest</test_depend>
  <test_depend>std_srvs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
