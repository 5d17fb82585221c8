// The panel that shows the newest back-up, the store's size, the free space and the version.
import { h, patch } from "../lib/dom.js";

/** @param {number | null} bytes */
function size(bytes) {
	if (bytes === null) return "not known";
	return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** @param {Wire.Hosting} hosting */
function age({ backs_up, backup_age }) {
	if (!backs_up) return "none are made";
	if (backup_age === null) return "none yet";
	const minutes = Math.trunc(backup_age / 60_000);
	if (!minutes) return "just now";
	const words = new Intl.RelativeTimeFormat("en");
	if (Math.abs(minutes) < 120) return words.format(-minutes, "minute");
	const hours = Math.trunc(minutes / 60);
	return Math.abs(hours) < 48 ? words.format(-hours, "hour") : words.format(-Math.trunc(hours / 24), "day");
}

export function hostingPanel() {
	const el = h("section", { class: "panel hosting", "aria-label": "Store and back-ups" });
	return {
		el,
		/** @param {Wire.Hosting | null | undefined} hosting */
		show(hosting) {
			el.hidden = !hosting;
			if (!hosting) return;
			const trouble = hosting.backup_trouble;
			const facts = [
				["Newest back-up", age(hosting)],
				["Store’s size", size(hosting.store_bytes)],
				["Free space", size(hosting.free_bytes)],
				["Version", hosting.version],
			];
			patch(
				el,
				h(
					"dl",
					{},
					...facts.map(([name, value]) => h("div", {}, h("dt", "quiet", name), h("dd", {}, value))),
				),
				!!trouble && h("p", "problem", `The latest back-up failed, and will be tried again: ${trouble}`),
			);
		},
	};
}
