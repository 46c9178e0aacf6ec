tree: library/charge.xml
actions: {Dock: {ms: 1000}, Charge: {ms: 5000}}

tests:
  - name: docks before it charges
    expect: {status: SUCCESS, commands: [Dock, Charge]}
