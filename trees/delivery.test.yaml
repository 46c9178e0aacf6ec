tree: delivery.xml
actions:
  Dock: {ms: 1000}
  Charge: {ms: 1000}
  DriveTo: {ms: 1000}
  OpenDoor: {ms: 100}
  PickUp: {ms: 100}
  DropOff: {ms: 100, outputs: {item: slippery crate}}
telemetry: {battery: 80, IsLoaded: false}

tests:
  - name: delivers to the usual bay
    telemetry:
      - {atMs: 1100, key: IsLoaded, value: true}
      - {atMs: 2300, key: IsLoaded, value: false}
    expect:
      status: SUCCESS
      commands:
        - {start: DriveTo, inputs: {goal: storage}}
        - PickUp
        - {start: OpenDoor, inputs: {door: bay-2}}
        - {start: DriveTo, inputs: {goal: bay-2}}
        - DropOff
      blackboard: {delivered: slippery crate, delivered_to: bay-2}

  - name: charges first, grasps again and takes the spare bay
    telemetry: {battery: 40}
    actions:
      PickUp: [FAILURE, SUCCESS]
      OpenDoor: [{ms: 60000}, {ms: 100}]
    expect:
      status: SUCCESS
      started: [Dock, Charge, PickUp, PickUp, {halt: OpenDoor}, {start: OpenDoor, inputs: {door: bay-1}}, DropOff]
      blackboard: {delivered_to: bay-1}

  - name: takes the crate back when no door opens
    telemetry: {atMs: 1100, key: IsLoaded, value: true}
    actions:
      OpenDoor: {ms: 100, status: FAILURE, message: locked}
    expect:
      status: FAILURE
      message: locked
      started: [OpenDoor, OpenDoor, {start: DriveTo, inputs: {goal: storage}}, DropOff]
      blackboard: {delivered: null}

  - name: a cancel waits for the grasp, and the crate goes back
    telemetry: {atMs: 1100, key: IsLoaded, value: true}
    cancelAtMs: 1050
    expect:
      status: CANCELED
      commands: [DriveTo, PickUp, {start: DriveTo, inputs: {goal: storage}}, DropOff]

  - name: after a preemption it does not fetch a second crate
    telemetry:
      - {atMs: 1100, key: IsLoaded, value: true}
      - {atMs: 3700, key: IsLoaded, value: false}
    preemptions: {atMs: 1500, ms: 1000}
    expect:
      status: SUCCESS
      commands: [DriveTo, PickUp, OpenDoor, DriveTo, {halt: DriveTo}, OpenDoor, DriveTo, DropOff]

  - name: does not set out with something on board
    telemetry: {IsLoaded: true}
    expect:
      status: FAILURE
      notStarted: [DriveTo, PickUp]
