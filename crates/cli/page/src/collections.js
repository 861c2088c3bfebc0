// Lookups in lists and maps.

/**
 * Adds a value to the list that a map has for a key.
 * @template Key, Value
 * @param {Map<Key, Value[]>} map @param {Key} key @param {Value} value
 */
export function append(map, key, value) {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/**
 * A function that works out its answer once for each object.
 * @template {object} Key
 * @template Value
 * @param {(key: Key) => Value} make
 * @returns {(key: Key) => Value}
 */
export function cached(make) {
  /** @type {WeakMap<Key, Value>} */
  const answers = new WeakMap();
  return (key) => {
    const answer = answers.get(key) ?? make(key);
    answers.set(key, answer);
    return answer;
  };
}
