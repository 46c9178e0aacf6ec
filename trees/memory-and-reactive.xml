<?xml version="1.0" encoding="UTF-8"?>
<!--
  How often a check runs while the robot works for half a second, under four arrangements.
  Each check counts its runs: read the counts on the mission's blackboard.
-->
<root BTCPP_format="4" main_tree_to_execute="Compare">
  <BehaviorTree ID="Compare">
    <Sequence>
      <Script code="with_memory := 0; reactive := 0; throttled := 0; cached := 0"/>

      <!-- Once. A Sequence remembers its running child, so it would not notice the path closing. -->
      <Sequence name="memory">
        <PathClear _post="with_memory += 1"/>
        <Work ms="500"/>
      </Sequence>

      <!-- On every tick, and the work is cancelled as soon as the check fails. -->
      <ReactiveSequence name="reactive">
        <PathClear _post="reactive += 1"/>
        <Work ms="500"/>
      </ReactiveSequence>

      <!-- At most every 200 ms, for a check that may be a little out of date. Never for a safety check. -->
      <ReactiveSequence name="throttled">
        <Throttle min_interval_ms="200">
          <PathClear _post="throttled += 1"/>
        </Throttle>
        <Work ms="500"/>
      </ReactiveSequence>

      <!-- Until it first succeeds, for what stays true once it is true. -->
      <ReactiveSequence name="cached">
        <CachedCondition>
          <PathClear _post="cached += 1"/>
        </CachedCondition>
        <Work ms="500"/>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <Condition ID="PathClear"/>
    <Action ID="Work">
      <input_port name="ms" type="unsigned int" default="100">How long it takes</input_port>
      <input_port name="fail" type="bool" default="false">Whether it fails</input_port>
      <input_port name="value">Any value</input_port>
      <output_port name="result">The same value</output_port>
    </Action>
  </TreeNodesModel>
</root>
