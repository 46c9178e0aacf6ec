tree: library/round.xml
actions: {WithResource: {ms: 500}, DriveTo: {ms: 1000}, ScanArea: {}}

tests:
  - name: waits for room in the corridor before it drives
    expect: {status: SUCCESS, commands: [WithResource, DriveTo, ScanArea]}
