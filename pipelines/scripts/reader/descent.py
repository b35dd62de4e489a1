"""Gradient descent that can be stopped and resumed."""

import logging
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

MATRIX_RATE, OTHER_RATE = 3e-3, 2e-3
WEIGHT_DECAY = 0.1
WARM_UP, DECAY = 0.01, 0.8  # shares of the run in which the rates rise, and fall to zero
CHECKPOINT_STEPS = 100

logger = logging.getLogger(__name__)


def low_precision() -> torch.autocast:
    """Matrix products in bfloat16, where the processor has it."""
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())


def descend(
    network: nn.Module,
    loss: Callable[[int], Tensor],
    *,
    steps: int,
    checkpoint: Path,
    rate_factor: float = 1,
) -> None:
    """Lower `loss(step)`, from `checkpoint` if it exists.

    Muon (Jordan et al. 2024) moves the layers' matrices, and AdamW the tables and biases.
    """
    matrices: list[Tensor] = []
    tables: list[Tensor] = []
    biases: list[Tensor] = []
    for name, weights in network.named_parameters():
        is_layer = "weight" in name.rpartition(".")[2]
        (biases if weights.ndim == 1 else matrices if is_layer else tables).append(weights)
    muon = torch.optim.Muon(
        matrices,
        weight_decay=WEIGHT_DECAY,
        momentum=0.9,
        ns_steps=4,
        adjust_lr_fn="match_rms_adamw",
    )
    groups: list[dict] = [{"params": tables}, {"params": biases, "weight_decay": 0}]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    parts: list[nn.Module | torch.optim.Optimizer] = [network, muon, adam]
    done, losses = 0, []
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network.train()
    for step in range(done + 1, steps + 1):
        with low_precision():
            value = loss(step - 1)
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        factor = rate_factor * min(step / steps / WARM_UP, 1, (1 - step / steps) / DECAY)
        for optimizer, rate in ((muon, MATRIX_RATE), (adam, OTHER_RATE)):
            for group in optimizer.param_groups:
                group["lr"] = rate * factor
            optimizer.step()
            optimizer.zero_grad()
        losses.append(value.item())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save((step, *(part.state_dict() for part in parts)), partial)
            partial.replace(checkpoint)
            logger.info("step %d of %d, loss %.3f", step, steps, sum(losses) / len(losses))
            losses.clear()
    network.eval()
