// What whoever runs this server has chosen.

/** @type {{name: string, languages: string[], contact: string, chat: boolean, leaderboard: boolean, openTables: boolean, reports: boolean, push: boolean, tableHours: number, soloDays: number, replayDays: number, clubDays: number, backupHours: number}} */
export const site = JSON.parse(document.querySelector("meta[name=site]")?.getAttribute("content") ?? "{}");
