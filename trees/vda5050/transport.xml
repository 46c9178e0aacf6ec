<?xml version="1.0" encoding="UTF-8"?>
<!-- Takes a pallet from the rack to the dock of hall.lif.json, and returns. docs/vda5050.md shows how to run it. -->
<root BTCPP_format="4" main_tree_to_execute="Transport">
  <BehaviorTree ID="Transport">
    <ReactiveSequence>
      <ScriptCondition name="battery guard" code="robot.battery &gt; 10"/>
      <Sequence>
        <Fallback name="fetch the pallet">
          <IsLoaded/>
          <Sequence>
            <DriveToStation station="rack"/>
            <pick stationType="floor" loadType="EPAL" duration="1"/>
          </Sequence>
        </Fallback>
        <DriveToStation station="dock"/>
        <drop stationType="floor" loadType="EPAL" duration="1"/>
        <DriveToStation station="parking"/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
</root>
