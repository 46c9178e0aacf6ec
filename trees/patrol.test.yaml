tree: patrol.xml
actions:
  DriveTo: {ms: 1000}
  ScanArea: {ms: 200}
  Dock: {ms: 1000}
  Charge: {ms: 1000}
telemetry: {battery: 80}

tests:
  - name: visits every stop
    expect:
      status: SUCCESS
      started:
        - {start: DriveTo, inputs: {goal: gate}}
        - {start: DriveTo, inputs: {goal: storage}}
        - {start: DriveTo, inputs: {goal: office}}
        - {start: DriveTo, inputs: {goal: bay-1}}
      notStarted: [Dock]

  - name: charges on the way, and goes on where it left off
    telemetry:
      - {atMs: 1500, key: battery, value: 25}
      - {atMs: 3000, key: battery, value: 90}
    expect:
      status: SUCCESS
      commands:
        - {start: DriveTo, inputs: {goal: gate}}
        - ScanArea
        - {start: DriveTo, inputs: {goal: storage}}
        - Dock
        - {halt: DriveTo}
        - Charge
        - {start: DriveTo, inputs: {goal: storage}}
        - ScanArea
        - DriveTo
        - ScanArea
        - DriveTo
        - ScanArea

  - name: gives up if it cannot dock
    telemetry: {battery: 10}
    actions: {Dock: FAILURE}
    expect: {status: FAILURE, commands: [Dock]}

  - name: whatever happens, it docks before it charges
    telemetry: {battery: [10, 80]}
    cancel: true
    rules:
      - {name: charges only at the dock, always: '!running.Charge || succeeded.Dock'}
      - {name: never drives on a low battery, always: '!running.DriveTo || robot.battery > 30 || succeeded.Charge'}
