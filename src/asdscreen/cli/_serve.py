from asdscreen.cli._output import say


def serve(*, port: int = 8765, no_browser: bool = False) -> None:
    """Open a page on this machine to run a study, screen one person or score a file.

    Parameters
    ----------
    port
        The port to listen on, or 0 for any free one. Default: 8765.
    no_browser
        Only print the page's address.
    """
    from asdscreen.web import local_server

    with local_server(port) as server:
        print(server.address, flush=True)
        say("Open that address and keep it to yourself. Ctrl-C stops, and deletes every upload.")
        if not no_browser:
            server.open_browser()
        server.run()
    say("Stopped. The uploads and their results are deleted.")
