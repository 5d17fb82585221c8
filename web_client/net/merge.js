/** JSON Merge Patch. Neither argument is changed. @param {any} target @param {any} patch @returns {any} */
export function merge(target, patch) {
	if (patch?.constructor !== Object) return patch;
	const merged = { ...target };
	for (const [key, value] of Object.entries(patch)) {
		if (value === null) delete merged[key];
		else merged[key] = merge(merged[key], value);
	}
	return merged;
}
