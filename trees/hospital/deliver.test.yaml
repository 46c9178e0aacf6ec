tree: library/deliver.xml
blackboard: {item: linen, to: ward-3}
actions:
  DriveTo: {ms: 1000}
  PickUp: {}
  DropOff: {}
  HttpRequest: {}
  WithResource: {ms: 500}

tests:
  - name: opens the door before it drives into the ward
    expect:
      status: SUCCESS
      started:
        - {start: HttpRequest, inputs: {path: /doors/ward-3}}
        - {start: DriveTo, inputs: {goal: ward-3}}
        - DropOff

  - name: a cancel during the ride still takes it out of the lift
    cancelAtMs: 3600
    expect:
      status: CANCELED
      started:
        - {start: DriveTo, inputs: {goal: lift-1}}
        - {start: DriveTo, inputs: {goal: landing}}
      notStarted: HttpRequest
