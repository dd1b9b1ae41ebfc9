"""The entry point for `preroll` and `python -m bot`."""

import sys


def main() -> int:
    try:
        from bot import cli  # slow to import, and Ctrl-C meanwhile must not print a traceback
    except KeyboardInterrupt:
        return 130
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
