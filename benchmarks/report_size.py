"""Time and memory of `wtd report -o` on 10,000 runs, in several shapes.

The logs repeat the samples of a small real eval under other seeds. They leave out the transcripts,
which a report never reads.

python benchmarks/report_size.py
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

# Models, logs a model, and runs a log.
SHAPES = [(1, 1, 10_000), (2, 1, 5_000), (10, 1, 1_000), (100, 1, 100), (1, 1_000, 1)]


def write_logs(root):
    from inspect_ai import eval
    from inspect_ai.log import read_eval_log, write_eval_log

    (real,) = eval("wtd_eval/stirring", "wtd/explorer", limit=53, log_dir=root, display="none")
    real = read_eval_log(
        real.location, exclude_fields={"messages", "events", "store", "attachments"}
    )
    for shape, (models, logs, runs) in enumerate(SHAPES):
        for model in range(models):
            for part in range(logs):
                seeds, name = range(part * runs + 1, (part + 1) * runs + 1), f"{model}-{part}"
                log = real.model_copy(update={"eval": real.eval.model_copy(deep=True)})
                log.eval.model, log.eval.task_id = f"some/model-{model}", name
                log.eval.dataset.sample_ids = list(seeds)
                log.samples = [
                    real.samples[seed * (model % 52 + 1) % 53].model_copy(
                        update={"id": seed, "uuid": f"{name}-{seed}"}
                    )
                    for seed in seeds
                ]
                write_eval_log(log, f"{root}/{shape}/{name}.eval")


def measure(folder):
    page = folder.with_suffix(".html")
    command = [Path(sys.executable).with_name("wtd"), "report", folder, "-o", page]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    wall, busy = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{wall:.0f} s | {busy:.0f} s | {peak:.0f} MB | {page.stat().st_size / 1e6:.2f} MB"


def main():
    with TemporaryDirectory() as root:
        # In a process of its own, or its memory would be counted as the report's.
        subprocess.run([sys.executable, __file__, root], check=True)
        print("| models | logs | runs | time | CPU | memory | page |\n" + "|---" * 7 + "|")
        for shape, (models, logs, runs) in enumerate(SHAPES):
            sizes = f"{models} | {models * logs:,} | {models * logs * runs:,}"
            print(f"| {sizes} | {measure(Path(root, str(shape)))} |", flush=True)


if __name__ == "__main__":
    write_logs(sys.argv[1]) if sys.argv[1:] else main()
