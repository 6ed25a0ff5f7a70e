"""Fine-tune a small model on an export: python train_with_trl.py FILE [STEPS]"""

import sys

import torch
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

config = SFTConfig(
    output_dir="tuned",
    max_steps=int(sys.argv[2]) if sys.argv[2:] else -1,
    max_length=None,  # The default keeps 1,024 tokens, and would cut off every reply.
    assistant_only_loss=True,  # Otherwise the model would mostly learn to recite the rules.
    per_device_train_batch_size=1,
    gradient_checkpointing=False,
    bf16=torch.cuda.is_available(),
    logging_steps=1,
    report_to="none",
)
rows = load_dataset("json", data_files=sys.argv[1], split="train")
SFTTrainer("HuggingFaceTB/SmolLM2-135M-Instruct", config, train_dataset=rows).train()
