// @ts-check
import { h } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { failureText } from '../lib/status.js';

/**
 * Why a mission failed, or what went wrong while it was being canceled.
 * @param {import('../service/types.js').MissionSummary} mission
 * @param {(nodeId: number) => void} showNode
 */
export function failureNotice({ error }, showNode) {
  const nodeId = error?.nodeId;
  return (
    error &&
    h(
      'div',
      { 'data-key': 'failure' },
      notice(
        'FAILED',
        failureText(error),
        nodeId && h('button', { onclick: () => showNode(nodeId) }, 'Show the node'),
      ),
    )
  );
}
