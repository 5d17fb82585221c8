import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { site } from "../lib/site.js";
import { duration, t } from "../lib/words.js";

export function showPrivacy() {
	const paragraphs = [
		t("privacy.intro"),
		t("privacy.player"),
		t("privacy.cookie"),
		t("privacy.tables", { time: duration(site.tableHours, "hour") }),
		site.replayDays > 0 && t("privacy.replays", { time: duration(site.replayDays, "day") }),
		t("privacy.clubs", { time: duration(site.clubDays, "day") }),
		site.leaderboard && t("privacy.board"),
		site.reports && t("privacy.operator"),
		site.push && t("privacy.push"),
		t("privacy.address"),
		t("privacy.erase"),
		site.contact && t("privacy.contact", { text: site.contact }),
	];
	dialog(t("privacy.title"), ...paragraphs.map((text) => text && h("p", {}, text)));
}
