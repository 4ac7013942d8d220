"""Train a chat model to summarise OrangeSum with GRPO, rewarded by ROUGE-L.

python examples/train_with_grpo.py Qwen/Qwen3-0.6B
"""

import argparse

import torch
import trl

import orchid_eval

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a chat model: a Hub name or a folder")
parser.add_argument("--data-dir", help="a folder that holds OrangeSum's archives (default: download them)")
parser.add_argument("--output", default="grpo-summariser", help="where the model is saved")
parser.add_argument("--steps", type=int, default=500)
parser.add_argument("--summary-tokens", type=int, default=512, help="reasoning included")
arguments = parser.parse_args()

articles = orchid_eval.load_dataset("orangesum", "abstract", "train", data_dir=arguments.data_dir)
request = "Résume cet article en une ou deux phrases. Écris le résumé seul.\n\n"
trainer = trl.GRPOTrainer(
    arguments.model,
    reward_funcs=orchid_eval.reward("french_rouge", reference_column="summary"),
    args=trl.GRPOConfig(
        arguments.output,
        max_steps=arguments.steps,
        max_completion_length=arguments.summary_tokens,
        use_cpu=not torch.cuda.is_available(),
        logging_steps=1,
        report_to="none",
    ),
    train_dataset=articles.map(lambda row: {"prompt": [{"role": "user", "content": request + row["text"]}]}),
)
trainer.train()
trainer.save_model()
