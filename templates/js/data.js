// The report's data files, each fetched once.

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/** The address of a page or file, from the report's folder. @param {string} path */
export function reportUrl(path) {
  return new URL(`../${path}`, import.meta.url);
}

/**
 * A file under `data/`: parsed if it is JSON, else an ArrayBuffer.
 * @param {string} path @returns {Promise<any>}
 */
export function load(path) {
  const promise = fetched.get(path) ?? download(path);
  fetched.set(path, promise);
  return promise;
}

/** @param {string} path */
async function download(path) {
  try {
    const response = await fetch(reportUrl(`data/${path}`));
    if (!response.ok) throw new Error(response.statusText);
    return await (path.endsWith(".json") ? response.json() : response.arrayBuffer());
  } catch (cause) {
    fetched.delete(path); // so that the next action asks again
    throw new Error(`Could not load ${path}. Check your connection, then try again.`, { cause });
  }
}

/** @param {string} base64 */
export function decode(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer;
}
