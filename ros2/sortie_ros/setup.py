from setuptools import setup

setup(
    name="sortie_ros",
    version="0.2.0",
    packages=["sortie_ros"],
    package_data={"sortie_ros": ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/sortie_ros"]),
        ("share/sortie_ros", ["package.xml"]),
        ("share/sortie_ros/config", ["config/bridge.yaml"]),
        ("share/sortie_ros/launch", ["launch/bridge.launch.py"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["bridge = sortie_ros.main:main"]},
)
