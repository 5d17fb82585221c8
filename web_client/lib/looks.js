// The settings that the stylesheets act on.
import { onChange, setting } from "./player.js";

const deviceWantsStill = matchMedia("(prefers-reduced-motion: reduce)");

export const still = () => deviceWantsStill.matches || setting("lessMotion");

export function followLooks() {
	function apply() {
		document.documentElement.classList.toggle("still", still());
		document.documentElement.classList.toggle("large", setting("largeText"));
	}
	onChange(apply);
	deviceWantsStill.addEventListener("change", apply);
	apply();
}
