<?xml version="1.0" encoding="UTF-8"?>
<!--
  Does what the entry "mode" says: survey, charge or done. Each mode names the next when it ends.
  Write "mode" with PATCH /missions/{id}/blackboard to switch at once; what runs is cancelled first.
  Write "survey_allowed": false to shut the gate in front of the survey.
-->
<root BTCPP_format="4" main_tree_to_execute="Modes">
  <BehaviorTree ID="Modes">
    <Sequence>
      <Script code="mode := 'charge'; survey_allowed := true"/>
      <!-- Runs until a mode fails, which fails the mission, or until the mode is "done". -->
      <KeepRunningUntilFailure _while="mode != 'done'">
        <Switch2 name="mode" variable="{mode}" case_1="survey" case_2="charge">
          <!-- The gate: when it shuts, the subtree is halted and the robot goes home. -->
          <Sequence _onSuccess="mode = 'done'">
            <WhileDoElse name="gate">
              <ScriptCondition code="survey_allowed"/>
              <SubTree ID="Survey"/>
              <AlwaysSuccess/>
            </WhileDoElse>
            <Dock/>
          </Sequence>
          <Sequence _onSuccess="mode = 'survey'">
            <Dock/>
            <Charge target="80"/>
          </Sequence>
          <AlwaysFailure name="unknown mode"/>
        </Switch2>
      </KeepRunningUntilFailure>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Survey">
    <Sequence>
      <DriveTo goal="office" speed="4"/>
      <ScanArea ms="500"/>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <Action ID="Charge">
      <input_port name="target" type="double" default="100">Percent. The robot must be docked</input_port>
    </Action>
    <Action ID="Dock"/>
    <Action ID="DriveTo">
      <input_port name="goal">The name of a place, or x;y in metres</input_port>
      <input_port name="speed" type="double" default="10">Metres a second</input_port>
      <output_port name="distance" type="double">Metres driven</output_port>
    </Action>
    <Action ID="ScanArea">
      <input_port name="ms" type="unsigned int" default="200">How long to scan</input_port>
      <output_port name="temperature" type="double">Degrees Celsius</output_port>
    </Action>
  </TreeNodesModel>
</root>
