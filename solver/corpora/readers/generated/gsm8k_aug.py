"""Two samples of GSM8K-Aug (Deng et al. 2023), which GPT-4 wrote from GSM8K's training problems."""

import json
from collections.abc import Iterator

from solver.corpora.files import read_lines, read_text
from solver.corpora.readers.gsm8k import worked_row
from solver.corpora.records import Row
from solver.corpora.targets.plausibility import vetted

MIT_FILE, OTHER_FILE = FILES = ("gsm8k-aug/middletrain.txt", "gsm8k-aug/gsm_train_7500.json")
MIT_KEY = "mit-"  # how the keys of that file's rows begin


def read() -> Iterator[Row]:
    for position, line in enumerate(read_lines(MIT_FILE)):
        text, _, solution = line.partition("||")
        yield vetted(worked_row(f"{MIT_KEY}{position}", text, solution))
    for position, record in enumerate(json.loads(read_text(OTHER_FILE))):
        solution = f"{' '.join(record['steps'])} #### {record['answer']}"
        yield vetted(worked_row(str(position), record["question"], solution))
