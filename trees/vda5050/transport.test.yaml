tree: transport.xml
files: palette.xml
actions:
  DriveToStation: {ms: 2000}
  pick: {ms: 1000}
  drop: {ms: 1000}
telemetry: {battery: 80, IsLoaded: false}

tests:
  - name: takes the pallet from the rack to the dock
    expect:
      status: SUCCESS
      commands:
        - {start: DriveToStation, inputs: {station: rack}}
        - {start: pick, inputs: {loadType: EPAL}}
        - {start: DriveToStation, inputs: {station: dock}}
        - drop
        - {start: DriveToStation, inputs: {station: parking}}

  - name: a loaded vehicle goes straight to the dock
    telemetry: {IsLoaded: true}
    expect: {status: SUCCESS, notStarted: pick}

  - name: stops when the battery runs low
    telemetry: {atMs: 4000, key: battery, value: 9}
    expect:
      status: FAILURE
      started: [pick, {halt: DriveToStation}]
      notStarted: drop
