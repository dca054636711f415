"""The command serve."""

from typing import Annotated

from tilework.cli.declaring import option


def serve(
    port: Annotated[
        int, option("--port", metavar="PORT", help="The default is 8000; 0 picks a free one.")
    ] = 8000,
    no_browser: Annotated[bool, option("--no-browser", help="Do not open the page.")] = False,
) -> None:
    """Open the explorer in a browser. It listens on this machine alone.

    \b
    Examples:
      tilework serve
      tilework serve --port 9000 --no-browser
    """
    from tilework.web import server

    server.serve(port, open_browser=not no_browser)
