"""Run the named benchmarks (default: all that measure speed) and print one table of ratios."""

import sys
from importlib import import_module

# Each is a file bench_<name>.py whose `ratios()` yields harness.Ratio rows.
BENCHMARKS = ["rouge", "command", "human", "bertscore", "faithfulness", "run"]

if __name__ == "__main__":
    modules = [import_module(f"bench_{name}") for name in sys.argv[1:] or BENCHMARKS]
    if any(hasattr(module, "ratios") for module in modules):
        print("| work | peer | ours (s) | peer (s) | speed-up | target |\n|---|---|---|---|---|---|")
    # A file's `report()` yields lines that do not fit that table.
    for part in ("ratios", "report"):
        for module in modules:
            for line in getattr(module, part, list)():
                print(line, flush=True)
