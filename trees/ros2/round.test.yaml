tree: round.xml
actions:
  NavigateToPose: {ms: 2000}
  Spin: {ms: 1000}
telemetry:
  pose: {x: -2, y: -0.5}

tests:
  - name: ends where it began
    expect:
      status: SUCCESS
      started:
        - {start: NavigateToPose, inputs: {goal: 0.5;0.5;0}}
        - Spin
        - Spin
        - Spin
        - {start: go home, inputs: {goal: {x: -2, y: -0.5}}}

  - name: tries a blocked stop three times
    actions:
      NavigateToPose: {ms: 2000, status: FAILURE}
    expect:
      status: FAILURE
      commands: [NavigateToPose, NavigateToPose, NavigateToPose]
