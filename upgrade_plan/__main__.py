"""The process around the command line."""

import gc


def main() -> None:
    # The modules, and a large tree's millions of objects, nearly all stay to the end.
    gc.set_threshold(20_000_000)
    from upgrade_plan.cli import run

    try:
        run()
    finally:
        gc.freeze()  # or they would all be freed one by one on the way out


if __name__ == "__main__":
    main()
