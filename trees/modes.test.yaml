tree: modes.xml
actions:
  Dock: {ms: 1000}
  Charge: {ms: 1000}
  DriveTo: {ms: 1000}
  ScanArea: {ms: 500}

tests:
  - name: charges, surveys and goes home
    expect:
      status: SUCCESS
      commands: [Dock, Charge, DriveTo, ScanArea, Dock]
      blackboard: {mode: done}

  - name: goes home when the gate shuts
    writes: {atMs: 2500, key: survey_allowed, value: false}
    expect:
      status: SUCCESS
      commands: [Dock, Charge, DriveTo, {halt: DriveTo}, Dock]

  - name: an unknown mode stops the robot and fails
    writes: {atMs: 500, key: mode, value: dance}
    expect:
      status: FAILURE
      message: unknown mode
      commands: [Dock, {halt: Dock}]
