tree: library/handover.xml
blackboard: {order: S-1, item: sample, gives: true}
actions:
  DriveTo: {ms: 1000}
  PickUp: {}
  DropOff: {}
  Rendezvous: {ms: 500}

tests:
  - name: the giver lets go when both are there
    expect: {status: SUCCESS, commands: [PickUp, DriveTo, Rendezvous, DropOff]}

  - name: the taker brings it to the laboratory
    blackboard: {gives: false}
    expect: {status: SUCCESS, commands: [DriveTo, Rendezvous, PickUp, DriveTo, DropOff]}

  - name: the giver keeps it if nobody comes
    actions: {Rendezvous: {ms: 600000}}
    expect: {status: FAILURE, notStarted: DropOff}
