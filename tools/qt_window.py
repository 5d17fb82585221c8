"""A window of Qt 5's browser, which tools/old_television.py works through its standard input.

It runs on the system's Python, which has PyQt5. Each line in is a JSON order, and each line out is
its answer: the value of a script, and the errors that the page has logged since the last answer.
"""

import json
import sys
from typing import Any

from PyQt5.QtCore import QSocketNotifier, QUrl
from PyQt5.QtWebEngineWidgets import QWebEnginePage, QWebEngineView
from PyQt5.QtWidgets import QApplication


def main() -> None:
    app = QApplication(sys.argv)
    window, errors = QWebEngineView(), list[str]()

    def logged(level: int, text: str, line: int, source: str) -> None:
        # Every browser says of plain HTTP that it ignores this header there.
        if level == QWebEnginePage.ErrorMessageLevel and "Opener-Policy" not in text:
            errors.append(f"{text} ({source}:{line})")

    def answer(value: Any = None) -> None:
        print(json.dumps({"value": value, "errors": errors}), flush=True)
        errors.clear()

    def obey() -> None:
        match json.loads(sys.stdin.readline() or "null"):
            case ["run", script]:
                page.runJavaScript(script, answer)
            case ["open", url]:
                answer(page.load(QUrl(url)))
            case ["resize", width, height]:
                answer(window.resize(width, height))
            case ["save", path]:
                answer(window.grab().save(path))
            case _:
                app.quit()

    page = QWebEnginePage(window)
    page.javaScriptConsoleMessage = logged
    window.setPage(page)
    window.show()
    orders = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Read)
    orders.activated.connect(obey)
    app.exec()


if __name__ == "__main__":
    main()
