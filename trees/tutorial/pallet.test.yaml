tree: pallet.xml
files: ../vda5050/palette.xml
actions:
  DriveToStation: {ms: 2000}
  pick: {ms: 1000}
  drop: {ms: 1000}
telemetry: {battery: 80, IsLoaded: false}

tests:
  - name: delivers the pallet
    telemetry:
      - {atMs: 3000, key: IsLoaded, value: true}
      - {atMs: 6000, key: IsLoaded, value: false}
    expect:
      status: SUCCESS
      commands: [DriveToStation, pick, {start: DriveToStation, inputs: {station: dock}}, drop]

  - name: stops when the battery runs low
    telemetry: {atMs: 1000, key: battery, value: 15}
    expect:
      status: FAILURE
      commands: [DriveToStation, {halt: DriveToStation}]

  - name: takes the pallet back after a cancel
    telemetry: {atMs: 3000, key: IsLoaded, value: true}
    cancelAtMs: 4000
    expect:
      status: CANCELED
      started: [pick, {halt: DriveToStation}, {start: DriveToStation, inputs: {station: rack}}, drop]
