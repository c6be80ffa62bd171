// Find the entry that answers a URL. Mirrors warc2zim/catalog/lookup.py.
//
// A small archive's index comes with this script. A large one is in shards, which are read when a
// URL needs them, and synchronously, because `image.src = url` cannot wait. Once a page has read
// its allowance of shards, it guesses; only leaving the page still asks the index.

import { reduce } from "./fuzzy.js";
import { keyedUrl } from "./posts.js";
import { patterns, prefix, RUNTIME } from "./scope.js";
import { crc32, cut, entryPath, utf8 } from "./urls.js";

export const HEADERS = 1;
export const REVISIT = 2;
export const ERROR = 4;
const CONTESTED = 8;
const QUERY_MATTERS = 16;
export const PAGE = 32;
export const REDIRECT = 64;

const ALLOWANCE = 48_000;
const UNKNOWN = Symbol("the shard was not read");

const { XMLHttpRequest } = self;
const { open, send, setRequestHeader } = XMLHttpRequest.prototype;
const shards = new Map(settings.shards ? [] : [[0, JSON.parse(settings.inline)]]);
let bytesRead = 0;

/** Return the text at a URL of the reader, or null. */
export function readNow(url, range) {
  try {
    const request = new XMLHttpRequest();
    open.call(request, "GET", url, false);
    if (range) setRequestHeader.call(request, "range", range);
    send.call(request);
    return request.status < 400 ? request.responseText : null;
  } catch {
    return null;
  }
}

function named(key, insist) {
  const number = settings.shards && crc32(utf8(key)) % settings.shards;
  if (!shards.has(number)) {
    const text =
      (insist || bytesRead < ALLOWANCE) && readNow(`${prefix}${RUNTIME}index/${number}.json`);
    if (text === null) bytesRead = ALLOWANCE; // this reader cannot answer, so stop asking
    if (!text) throw UNKNOWN;
    bytesRead += utf8(text).length;
    shards.set(number, JSON.parse(text));
  }
  const value = shards.get(number)[key];
  if (value === undefined) return null;
  const [traits, path = key, fragment = "", filename = ""] = [value].flat();
  return { traits, path, fragment, filename, exact: true };
}

function exactly(url, insist) {
  const target = named(entryPath(url), insist);
  return (target?.traits & CONTESTED && named(url, insist)) || target;
}

function withoutQuery(url, insist) {
  const bare = cut(url, "?")[0];
  const target = exactly(bare, insist);
  if (!target || target.traits & QUERY_MATTERS) return null;
  const isSearch = target.traits & PAGE && patterns.searchParameter.test(url);
  return isSearch || patterns.staticFile.test(bare) ? target : null;
}

function reducedPath(url, method, fields) {
  const { address, fields: left } = reduce(url, fields);
  return entryPath(`://${method === "GET" || !left ? address : keyedUrl(address, method, left)}`);
}

/** Every capture has an alias at its reduced path, so that is right if anything is. */
export function guess(url, method = "GET", fields = []) {
  const path = reducedPath(url, method, fields);
  return { traits: 0, path, fragment: "", filename: "", exact: true, guessed: true };
}

/** Return the entry for a normalized URL, or the nearest that is safe to use, or null. */
export function find(url, { insist = false, method = "GET", fields = [] } = {}) {
  try {
    const exact = exactly(method === "GET" ? url : keyedUrl(url, method, fields), insist);
    if (exact && !(exact.traits & ERROR)) return exact;
    let near = named(reducedPath(url, method, fields), insist);
    if (!near && !exact && method === "GET" && url.includes("?")) near = withoutQuery(url, insist);
    return near && !(near.traits & ERROR) ? { ...near, exact: false } : exact;
  } catch (error) {
    if (error !== UNKNOWN) throw error;
    return guess(url, method, fields);
  }
}
