<?xml version="1.0" encoding="UTF-8"?>
<!-- Takes an item through the ward's door and the one lift. However the ride stops, the robot drives out of the lift. -->
<root BTCPP_format="4" main_tree_to_execute="Deliver">
  <BehaviorTree ID="Deliver">
    <Sequence>
      <DriveTo goal="{from}"/>
      <PickUp item="{item}"/>
      <DriveTo goal="lift-lobby"/>
      <WithResource name="lift-1">
        <Finally>
          <Sequence>
            <DriveTo name="into the lift" goal="lift-1"/>
            <Sleep name="ride" msec="300"/>
          </Sequence>
          <DriveTo name="out of the lift" goal="landing"/>
        </Finally>
      </WithResource>
      <WithResource name="corridor" on_abort="release">
        <Sequence>
          <HttpRequest name="open the door" service="doors" method="PUT" path="/doors/{to}" body="open"/>
          <DriveTo goal="{to}"/>
        </Sequence>
      </WithResource>
      <DropOff/>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="Deliver">
      <input_port name="item">What to carry</input_port>
      <input_port name="from" default="pharmacy">Where it is</input_port>
      <input_port name="to">The ward</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
