import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { site } from "../lib/site.js";
import { duration, t } from "../lib/words.js";

/** How long a server that is always on takes to replace all its back-ups, rounded up. */
const backupTime = () =>
	site.backupHours < 48
		? duration(Math.ceil(site.backupHours), "hour")
		: duration(Math.ceil(site.backupHours / 24), "day");

export function showPrivacy() {
	const paragraphs = [
		t("privacy.intro"),
		t("privacy.player"),
		t("privacy.cookie"),
		t("privacy.device"),
		t("privacy.tables", { time: duration(site.tableHours, "hour") }),
		t("privacy.solo", { time: duration(site.soloDays, "day") }),
		site.replayDays > 0 && t("privacy.replays", { time: duration(site.replayDays, "day") }),
		t("privacy.clubs", { time: duration(site.clubDays, "day") }),
		site.leaderboard && t("privacy.board"),
		site.reports && t("privacy.operator"),
		site.push && t("privacy.push"),
		t("privacy.address"),
		t("privacy.erase"),
		site.backupHours > 0 && t("privacy.backups", { time: backupTime() }),
		site.contact && t("privacy.contact", { text: site.contact }),
	];
	dialog(t("privacy.title"), ...paragraphs.map((text) => text && h("p", {}, text)));
}
