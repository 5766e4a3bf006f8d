"""Where the command starts."""

import gc


def main() -> None:
    gc.disable()  # imports leave nothing to collect, and looking takes a twentieth of a short run
    from upgrade_plan import cli

    cli.main()


if __name__ == "__main__":
    main()
