import argparse
import importlib

from fogbank.gpu import gpu

SUITES = ("smoke", "shadows", "shafts", "clouds", "vision", "showcase", "extremes", "hosts", "studio", "bake", "launch")


def main():
    modules = [importlib.import_module(f"benchmarks.{suite}") for suite in SUITES]
    work = {name: run for module in modules for name, run in module.BENCHMARKS.items()}
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(work)}; by default, all")
    parser.add_argument("--level", help="a level file for the queries and landings, in place of a generated one")
    parser.add_argument("--maps", help="a folder of Moving AI maps for sight-tiles, in place of generated ones")
    parser.add_argument("--frames", type=int, default=100, help="how many frames each median is taken over")
    options = parser.parse_args()
    if unknown := set(options.names) - set(work):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    print(f"{gpu().name} ({gpu().backend})")
    for name in options.names or work:
        print(f"\n{name}", flush=True)
        work[name](options)


main()
