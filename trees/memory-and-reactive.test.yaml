tree: memory-and-reactive.xml
actions:
  Work: {ms: 500}

tests:
  - name: counts the checks of each arrangement
    conditions: {PathClear: true}
    expect:
      status: SUCCESS
      blackboard: {with_memory: 1, reactive: 51, throttled: 3, cached: 1}

  - name: only the reactive sequence notices the path closing
    conditions:
      PathClear: [true, {atMs: 100, value: false}, {atMs: 400, value: true}, {atMs: 600, value: false}]
    expect:
      status: FAILURE
      commands: [Work, Work, {halt: Work, tick: 60}]
