"""The `puzzlemill` command."""

import signal
import sys

from ._native import run_command_line


def main() -> int:
    """Runs the program on the command line's arguments, and returns its exit code."""
    # Python's own handler for Ctrl-C would only run after the program has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command_line(["puzzlemill", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
