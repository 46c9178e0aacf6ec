"""Starts the bridge, and starts it again if it dies: without it, nothing stops the robot when Sortie is gone."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare


def generate_launch_description() -> LaunchDescription:
    shipped = PathJoinSubstitution([FindPackageShare("sortie_ros"), "config", "bridge.yaml"])
    return LaunchDescription([
        DeclareLaunchArgument("config", default_value=shipped, description="The bridge's YAML file"),
        Node(package="sortie_ros", executable="bridge", arguments=[LaunchConfiguration("config")],
             output="screen", respawn=True, respawn_delay=1.0),
    ])
