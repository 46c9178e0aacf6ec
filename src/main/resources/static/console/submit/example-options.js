// @ts-check

const CHARGE_RULE = '{"name": "charge only when docked", "always": "!running.Charge || succeeded.Dock"}';

/** What the examples need for a dry run and an exploration. @type {Record<string, Record<string, string>>} */
const EXAMPLE_OPTIONS = {
  delivery: {
    rules: `{"cancel": true, "telemetry": {"battery": [10, 80], "IsLoaded": [true, false]},
 "rules": [${CHARGE_RULE}]}`,
  },
  patrol: { rules: `{"telemetry": {"battery": [10, 80]},\n "rules": [${CHARGE_RULE}]}` },
  inspection: {
    scenario: `{"actions": {"ScanArea": [{"ms": 400, "outputs": {"temperature": 20}},
                          {"ms": 400, "outputs": {"temperature": 31.5}}]}}`,
    rules: `{"telemetry": {"battery": [10, 80]}, "outputs": {"ScanArea": {"temperature": [20, 31.5]}},
 "rules": [${CHARGE_RULE}]}`,
  },
};

/**
 * Takes the last example's options away, and gives this one's. What the user has typed stays.
 * @param {{ scenario: string, rules: string }} options
 * @param {string} [example]
 */
export function useExampleOptions(options, example = '') {
  for (const name of /** @type {const} */ (['scenario', 'rules'])) {
    if (options[name] === '' || Object.values(EXAMPLE_OPTIONS).some(given => given[name] === options[name])) {
      options[name] = EXAMPLE_OPTIONS[example]?.[name] ?? '';
    }
  }
}
