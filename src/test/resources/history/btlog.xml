<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence name="all">
      <Script code="n := 1"/>
      <Fallback>
        <ScriptCondition code="n &gt; 1"/>
        <SubTree ID="Nap" name="first"/>
      </Fallback>
      <AlwaysFailure _skipIf="n == 1"/>
      <Parallel success_count="1">
        <SubTree ID="Nap" _autoremap="true"/>
        <Sleep msec="20"/>
      </Parallel>
      <Inverter><AlwaysFailure/></Inverter>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Nap">
    <Sequence>
      <AlwaysSuccess/>
      <Sleep msec="200"/>
    </Sequence>
  </BehaviorTree>
</root>
