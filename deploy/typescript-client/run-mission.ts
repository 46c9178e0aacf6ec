// Sends a simulated robot on a mission, follows it to its end, and reads its log.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import createClient from 'openapi-fetch';
import type { components, paths } from './sortie.js';

type Schemas = components['schemas'];

const TREE = `
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <AskOperator question="Is the way clear?" options="yes;no"/>
      <ScanArea ms="{ms}"/>
    </Sequence>
  </BehaviorTree>
</root>`;

const [baseUrl = 'http://localhost:8080', robot = 'sim-1'] = process.argv.slice(2);
const token = process.env.SORTIE_TOKEN;
const sortie = createClient<paths>({ baseUrl, headers: token ? { Authorization: `Bearer ${token}` } : {} });

/** What a call gave, or an exception with the service's reason. */
function accepted<T>({ data, error }: { data?: T; error?: Schemas['Problem'] }): NonNullable<T> {
  if (data === undefined || data === null) {
    throw new Error(error?.detail ?? 'The answer is empty.');
  }
  return data;
}

function lines(body: ReadableStream<Uint8Array>): AsyncIterable<string> {
  return createInterface({ input: Readable.from(body) });
}

async function* events(id: string): AsyncGenerator<Schemas['MissionEvent']> {
  const stream = accepted(await sortie.GET('/missions/{id}/events', { params: { path: { id } }, parseAs: 'stream' }));
  let event: Record<string, unknown> = {};
  for await (const line of lines(stream)) {
    const [, field, value] = /^(\w+): (.*)$/s.exec(line) ?? [];
    if (field !== undefined && value !== undefined) {
      event[field] = field === 'data' ? JSON.parse(value) : value;
    } else if (line === '' && 'data' in event) {
      yield event as Schemas['MissionEvent'];
      event = {};
    }
  }
}

async function answerQuestions(id: string): Promise<void> {
  const params = { path: { id } };
  for (const question of accepted(await sortie.GET('/missions/{id}', { params })).questions) {
    accepted(await sortie.POST('/missions/{id}/answer', { params, body: { question: question.id, answer: 'yes' } }));
    console.log(`Answered: ${question.question}`);
  }
}

const { id } = accepted(
  await sortie.POST('/missions', {
    params: { header: { 'Idempotency-Key': randomUUID() } },
    body: { tree: TREE, robot, blackboard: { ms: 50 }, labels: { client: 'typescript' } },
  }),
);

for await (const { event, data } of events(id)) {
  if ((event === 'snapshot' || event === 'state') && data.waitingFor === 'operator') {
    await answerQuestions(id);
  } else if (event === 'state' && data.endedAt !== null) {
    console.log(`Ended: ${data.state}${data.error ? `, because ${data.error.message}` : ''}`);
    process.exitCode = data.state === 'SUCCEEDED' ? 0 : 1;
  }
}

const log = await sortie.GET('/missions/{id}/log', {
  params: { path: { id }, query: { types: ['action', 'command'] } },
  parseAs: 'stream',
});
for await (const text of lines(accepted(log))) {
  const line = JSON.parse(text) as Schemas['LogLine'];
  if (line.type === 'action' && line.phase === 'ended') {
    console.log(`Logged: ${line.action} ${line.state ?? ''}`);
  }
}
