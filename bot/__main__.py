"""The way in, for both `preroll` and `python -m bot`."""

import sys


def main() -> int:
    try:
        from bot import cli  # takes a second or so, in which Ctrl-C must not give a traceback either
    except KeyboardInterrupt:
        return 130
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
