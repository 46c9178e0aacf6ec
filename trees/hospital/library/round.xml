<?xml version="1.0" encoding="UTF-8"?>
<!-- What the schedule submits. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Round">
    <WithResource name="corridor" on_abort="release">
      <Sequence>
        <DriveTo goal="ward-3"/>
        <ScanArea/>
      </Sequence>
    </WithResource>
  </BehaviorTree>
</root>
