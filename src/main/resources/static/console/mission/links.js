// @ts-check
import { h } from '../lib/dom.js';
import { shorten } from '../lib/format.js';
import { queryString } from '../shell/route.js';

const LONGEST_NAME = 60;

/**
 * A mission's name, for a title or a sentence.
 * @param {string} name
 */
export const shortName = name => shorten(name, LONGEST_NAME);

/**
 * @param {string} id
 * @param {string} text
 */
export const missionLink = (id, text) =>
  h('a', { href: `#/missions/${id}`, title: text.length > LONGEST_NAME && text }, shortName(text));

/** @param {string} id */
export const robotLink = id => h('a', { href: `#/robots${queryString({ robot: id })}` }, id);

/** @param {string} name */
export const resourceLink = name => h('a', { href: `#/site/resources${queryString({ find: name })}` }, name);

/** @param {Record<string, string>} [labels] */
export const labelTexts = (labels = {}) =>
  Object.entries(labels)
    .map(([key, text]) => `${key}:${text}`)
    .sort();

/** @param {import('../service/types.js').Pool} pool */
export const poolName = pool => labelTexts(pool.labels).join(', ') || 'Any robot';

/**
 * Puts a separator between those of the parts that are there.
 * @param {unknown[]} parts
 */
export const joined = (parts, separator = ' · ') =>
  parts.filter(part => part).map((part, place) => [place > 0 && separator, part]);
