"""The command serve."""

from tilework.cli.declaring import option


def serve(
    port: int = option("--port PORT", "The default is 8000; 0 picks a free one.", 8000),
    no_browser: bool = option("--no-browser", "Do not open the page."),
) -> None:
    """Open the explorer in a browser. It listens on this machine alone.

    tilework serve
    tilework serve --port 9000 --no-browser
    """
    from tilework.web import server

    server.serve(port, open_browser=not no_browser)
