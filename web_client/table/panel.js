/**
 * Show or hide a panel that covers part of the table, and tell the table's styles with a class. They
 * could ask with `:has()`, but then the browser would search the whole table again on every move.
 * @param {HTMLElement} el @param {"challenge" | "picker" | "result"} name @param {boolean} shown
 */
export function showPanel(el, name, shown) {
	el.hidden = !shown;
	el.closest(".table")?.classList.toggle(`with-${name}`, shown);
}
