import { request } from './api.js';

/** The files of the project's `trees` folder, which the build puts beside the console. */
export const EXAMPLES = ['delivery', 'patrol', 'inspection', 'modes', 'memory-and-reactive'];

export async function exampleText(name) {
  return (await request('GET', `console/examples/${name}.xml`)).text();
}
