<!-- The finished tree of docs/tutorial.md. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Pallet">
    <Finally>
      <ReactiveSequence>
        <ScriptCondition name="enough battery" code="robot.battery > 20"/>
        <Sequence>
          <DriveToStation station="rack"/>
          <Uninterruptible><pick stationType="floor" loadType="EPAL" duration="1"/></Uninterruptible>
          <DriveToStation station="dock"/>
          <Uninterruptible><drop stationType="floor" loadType="EPAL" duration="1"/></Uninterruptible>
        </Sequence>
      </ReactiveSequence>
      <Sequence name="take it back" _skipIf="!robot.IsLoaded">
        <DriveToStation station="rack"/>
        <drop stationType="floor" loadType="EPAL" duration="1"/>
      </Sequence>
    </Finally>
  </BehaviorTree>
</root>
