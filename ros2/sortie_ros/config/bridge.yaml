# Fits a Nav2 robot without a namespace, and a Sortie on the same computer. Sortie's docs/ros2.md has every setting.

listen: 127.0.0.1:9000
# token_file: /etc/sortie/token   # needed for any other address
namespace: /
stop_after: 25s                   # without heartbeats. Longer than a restart of Sortie

base:
  frame: map
  link: base_link
  odom: odom

telemetry:
  battery: {topic: battery_state, type: sensor_msgs/msg/BatteryState, field: percentage, scale: 100, max_age: 10s}

leaves:
#  ClearCostmap: {service: global_costmap/clear_entirely_global_costmap, type: nav2_msgs/srv/ClearEntireCostmap}
#  ExecuteTree:
#    action: bt_execution
#    type: btcpp_ros2_interfaces/action/ExecuteTree
#    inputs: [target_tree, payload]
#    defaults: {payload: ""}
#    outputs: {node_status: node_status.status, return_message: return_message}
#    message: return_message
