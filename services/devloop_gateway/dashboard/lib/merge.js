// Lays a person's changes over someone else's. `base` is what the person began from.
export const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

const holds = (list, entry) => list.some((other) => isSame(other, entry));

/** My list, without what they removed, and with what they added. */
function mergeList(base, mine, theirs) {
  const kept = mine.filter((entry) => holds(theirs, entry) || !holds(base, entry));
  const added = theirs.filter((entry) => !holds(base, entry) && !holds(mine, entry));
  return [...kept, ...added];
}

/** Their record, with the fields that I changed. Where both changed a field, mine wins; lists are merged. */
export function mergeFields(base, mine, theirs) {
  const merged = { ...theirs };
  for (const name of Object.keys(base)) {
    if (isSame(base[name], mine[name])) continue;
    merged[name] = Array.isArray(mine[name]) ? mergeList(base[name], mine[name], theirs[name]) : mine[name];
  }
  return merged;
}

/** The same for lists of records that have a `key`. One that they removed stays only if I changed it. */
export function mergeRecords(base, mine, theirs) {
  const find = (records, key) => records.find((record) => record.key === key);
  const merged = [];
  for (const record of theirs) {
    const began = find(base, record.key);
    const edited = find(mine, record.key);
    if (!began) merged.push(record);
    else if (edited) merged.push(mergeFields(began, edited, record));
  }
  const onlyMine = mine.filter((record) => !find(theirs, record.key) && !isSame(find(base, record.key), record));
  return [...merged, ...onlyMine];
}
