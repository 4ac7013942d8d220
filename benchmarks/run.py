"""Run the named benchmarks (default: all) and print one table of ratios."""

import sys
from importlib import import_module

# Each is a file bench_<name>.py whose `ratios()` yields harness.Ratio rows.
BENCHMARKS = ["rouge", "command", "bertscore", "run"]

if __name__ == "__main__":
    print("| work | peer | ours (s) | peer (s) | speed-up | target |\n|---|---|---|---|---|---|")
    for name in sys.argv[1:] or BENCHMARKS:
        for ratio in import_module(f"bench_{name}").ratios():
            print(ratio, flush=True)
