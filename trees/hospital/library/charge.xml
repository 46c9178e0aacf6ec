<?xml version="1.0" encoding="UTF-8"?>
<!-- Every robot's idle tree. An order cancels it at any point. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Recharge">
    <Sequence>
      <Dock/>
      <Charge/>
    </Sequence>
  </BehaviorTree>
</root>
