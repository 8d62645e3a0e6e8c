"""The process behind `subreg` and `python -m subreg`."""

from subreg.core.collector import collect_rarely


def run() -> None:
    collect_rarely()
    from subreg.cli.main import main

    main()


if __name__ == "__main__":
    run()
