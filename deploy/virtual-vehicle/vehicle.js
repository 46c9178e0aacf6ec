// @ts-check
// Runs the virtual vehicle of vda-5050-lib, which speaks VDA 5050 2.0.0. It prints each edge and action that it begins.
// SIGUSR2 switches between MANUAL and AUTOMATIC. SIGTERM and Ctrl-C leave politely; SIGKILL leaves the last will.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { parseArgs } = require('node:util');
const { AgvController, OperatingMode, VirtualAgvAdapter } = require('vda-5050-lib');

const { values: options } = parseArgs({
  options: {
    broker: { type: 'string', default: 'mqtt://127.0.0.1:1883' },
    manufacturer: { type: 'string', default: 'acme' },
    serial: { type: 'string', default: 'v1' },
    map: { type: 'string', default: 'hall' },
    speed: { type: 'string', default: '2' }, // metres a second
    'time-lapse': { type: 'string', default: '1' },
  },
});

class TalkativeAdapter extends VirtualAgvAdapter {
  /** @param {import('vda-5050-lib').TraverseEdgeContext} context */
  traverseEdge(context) {
    console.log(`edge ${context.edge.edgeId} of ${this.controller.currentState.orderId}`);
    super.traverseEdge(context);
  }

  /** @param {import('vda-5050-lib').ActionContext} context */
  executeAction(context) {
    console.log(`action ${context.action.actionType} of ${context.action.actionId}`);
    super.executeAction(context);
  }
}

/** @type {import('vda-5050-lib').VirtualAgvAdapterOptions} */
const body = {
  vehicleSpeed: Number(options.speed),
  timeLapse: Number(options['time-lapse']),
  initialPosition: { x: 0, y: 0, theta: 0, mapId: String(options.map), lastNodeId: '' },
};

const vehicle = new AgvController(
  { manufacturer: String(options.manufacturer), serialNumber: String(options.serial) },
  { interfaceName: 'uagv', vdaVersion: '2.0.0', transport: { brokerUrl: String(options.broker) } },
  { agvAdapterType: TalkativeAdapter, publishVisualizationInterval: 0 },
  body,
);

for (const signal of ['SIGTERM', 'SIGINT']) {
  process.on(signal, () => vehicle.stop().finally(() => process.exit(0)));
}
process.on('SIGUSR2', () => {
  const manual = vehicle.currentState.operatingMode === OperatingMode.Manual;
  vehicle.updateOperatingMode(manual ? OperatingMode.Automatic : OperatingMode.Manual, true);
});

vehicle.start().then(
  () => {
    // The adapter empties the factsheet when it attaches, so this one has to come afterwards.
    vehicle.updateFactsheet(JSON.parse(readFileSync(join(__dirname, 'factsheet.json'), 'utf8')));
    // Until its first pick it would not say what it carries, which keeps it off edges with a load restriction.
    vehicle.updatePartialState({ loads: [] }, true);
    console.log('ready');
  },
  (/** @type {unknown} */ failure) => {
    console.error(String(failure));
    process.exit(1);
  },
);
