"""Run the named benchmarks (default: all that measure speed on a CPU) and print one table of ratios."""

import argparse
from importlib import import_module
from pathlib import Path

from harness import OPTIONS

# Each is a file bench_<name>.py whose `ratios()` yields harness.Ratio rows.
BENCHMARKS = ["rouge", "command", "human", "bertscore", "faithfulness", "run"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}, agreement, gpu")
    parser.add_argument("--device", help="where our models and the peers' run, such as cuda (default: cpu)")
    parser.add_argument("--earlier", type=Path, help="another checkout, to time faithfulness beside it")
    parser.parse_args(namespace=OPTIONS)
    modules = [import_module(f"bench_{name}") for name in OPTIONS.names or BENCHMARKS]
    if any(hasattr(module, "ratios") for module in modules):
        print("| work | peer | ours (s) | peer (s) | speed-up | target |\n|---|---|---|---|---|---|")
    # A file's `report()` yields lines that do not fit that table.
    for part in ("ratios", "report"):
        for module in modules:
            for line in getattr(module, part, list)():
                print(line, flush=True)
