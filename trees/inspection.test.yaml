tree: inspection.xml
actions:
  Dock: {ms: 1000}
  Charge: {ms: 1000}
  DriveTo: {ms: 1000}
  ScanArea: {ms: 400, outputs: {temperature: 20}}
  TakePhoto: {ms: 100, outputs: {photo: place.jpg}}
  Announce: {ms: 100}
telemetry: {battery: 80}

tests:
  - name: announces only the warm place
    actions:
      ScanArea:
        - {ms: 400, outputs: {temperature: 20}}
        - {ms: 400, outputs: {temperature: 31.5}}
        - {ms: 400, outputs: {temperature: 22}}
    expect:
      status: SUCCESS
      started: [{start: DriveTo, inputs: {goal: storage}}, Announce, {start: DriveTo, inputs: {goal: office}}]
      blackboard: {hot_spots: 1}

  - name: charges before it sets out
    telemetry: {battery: 50}
    expect:
      status: SUCCESS
      started: [Dock, Charge, DriveTo]
      notStarted: [Announce]

  - name: a failed photo stops the scan
    actions:
      TakePhoto: {ms: 100, status: FAILURE}
    expect:
      status: FAILURE
      commands: [DriveTo, ScanArea, TakePhoto, {halt: ScanArea}]
