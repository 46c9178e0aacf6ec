<?xml version="1.0" encoding="UTF-8"?>
<!-- One of two robots that meet. The giver fetches the item first; neither lets go or takes hold until both are there. -->
<root BTCPP_format="4" main_tree_to_execute="Handover">
  <BehaviorTree ID="Handover">
    <Sequence>
      <PickUp name="fetch" item="{item}" _skipIf="!gives"/>
      <DriveTo goal="transfer-point"/>
      <Rendezvous name="{order}" timeout_ms="60000"/>
      <IfThenElse>
        <ScriptCondition code="gives"/>
        <DropOff/>
        <Sequence>
          <PickUp item="{item}"/>
          <DriveTo goal="laboratory"/>
          <DropOff/>
        </Sequence>
      </IfThenElse>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="Handover">
      <input_port name="order">The same in both missions</input_port>
      <input_port name="item">What changes hands</input_port>
      <input_port name="gives" type="bool">True for the robot that brings it</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
