<!-- A guarded pick-and-place shift that counts its rounds and how they went, which gives it millions of states. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Shift">
    <ReactiveSequence>
      <Powered/>
      <Repeat num_cycles="180">
        <Fallback>
          <Sequence _onSuccess="delivered += 1">
            <DriveTo goal="shelf"/>
            <RetryUntilSuccessful num_attempts="2" _onFailure="missed += 1">
              <PickUp/>
            </RetryUntilSuccessful>
            <DriveTo goal="bay"/>
            <DropOff/>
          </Sequence>
          <Recover/>
        </Fallback>
      </Repeat>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="Powered"/>
    <Action ID="DriveTo"><input_port name="goal"/></Action>
    <Action ID="PickUp"/>
    <Action ID="DropOff"/>
    <Action ID="Recover"/>
  </TreeNodesModel>
</root>
