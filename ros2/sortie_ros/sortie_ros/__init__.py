"""A bridge between Sortie's robot protocol and ROS 2."""
