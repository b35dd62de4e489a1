"""Train the encoder: run `python -m scripts.coref_encoder.train --help` in pipelines/."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer
from torch import Tensor, nn

from narrative_spacy.coref.encoder.antecedents import IMPOSSIBLE
from narrative_spacy.coref.encoder.transformer.backbone import WIDTH, WINDOW, Backbone
from narrative_spacy.coref.encoder.transformer.loading import installed_backbone
from narrative_spacy.coref.encoder.transformer.ranker import AntecedentRanker
from narrative_spacy.coref.encoder.weights import TRANSFORMER_FORMAT

from .adapters import SCALE, add_adapters
from .corpora import Corpus, Sources, read_corpora
from .examples import Stretch, answers, stretches

ADAPTER_RATE, RANKER_RATE, WEIGHT_DECAY = 5e-4, 1e-3, 0.02
WARM_UP_STEPS = 100
DECAY = 0.6
"""The share of the run, at its end, in which the learning rates fall to zero."""
BATCHES_A_STEP = 2
"""They run side by side, in a thread each."""
BATCH_PIECES = 2 * WINDOW
ANAPHORS_A_STEP = 300
"""About how many a step has. The summed loss is divided by this."""
CHECKPOINT_STEPS = 50
SEED = 0

logger = logging.getLogger(__name__)
Batch = list[Stretch]


def schedule(corpora: Sequence[Corpus], random: np.random.Generator) -> Iterator[Batch]:
    """All batches in order. Each corpus's passes are spread evenly over the run."""
    timed = [
        (time, stretch)
        for corpus in corpora
        for done in range(ceil(corpus.passes))
        for document in corpus.documents
        for stretch in stretches(document, random)
        if (time := (done + random.random()) / corpus.passes) < 1
    ]
    # Two batches are filled at a time, so that a short stretch can top up either.
    waiting: list[Batch] = []
    for _, stretch in sorted(timed, key=lambda pair: pair[0]):
        roomy = (each for each in waiting if sum(map(len, each)) + len(stretch) <= BATCH_PIECES)
        if (batch := next(roomy, None)) is None:
            waiting.append(batch := [])
        batch.append(stretch)
        if len(waiting) > 2 * BATCHES_A_STEP:
            yield waiting.pop(0)
    yield from waiting


@dataclass
class TrainableEncoder:
    """The backbone with the two parts that are trained."""

    backbone: Backbone
    adapters: nn.ModuleList
    ranker: AntecedentRanker
    precision: str

    @classmethod
    def untrained(cls, precision: str) -> "TrainableEncoder":
        backbone = installed_backbone()
        backbone.network.requires_grad_(False)
        precision = backbone.tune(precision, fast_paths=True)
        return cls(backbone, add_adapters(backbone), AntecedentRanker(WIDTH), precision)

    def parameters(self) -> list[nn.Parameter]:
        return [*self.adapters.parameters(), *self.ranker.parameters()]

    def loss(self, batch: Batch) -> Tensor:
        """The negative log of each anaphor's summed probability of its right options."""
        windows = [(s.document.pieces, s.document.markables, w) for s in batch for w in s.windows]
        with torch.autocast("cpu", torch.bfloat16, enabled=self.precision == "bfloat16"):
            encoded = iter(self.backbone.encode(windows))
        total = torch.zeros(())
        for stretch in batch:
            document, reaches = stretch.document, stretch.reaches()
            vectors = torch.cat([next(encoded) for _ in reaches]).float()
            states = self.ranker.states(vectors, document.markables.kind[reaches[-1].antecedents])
            for reach in (reach for reach in reaches if reach.anaphors):
                scores = self.ranker(states[: len(reach.antecedents)], document.markables, reach)
                right, unknown = map(torch.from_numpy, answers(document, reach))
                scores = scores.masked_fill(unknown, IMPOSSIBLE).log_softmax(dim=1)
                total -= document.weight * scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1).sum()
        return total / ANAPHORS_A_STEP

    def arrays(self) -> dict[str, np.ndarray]:
        """The values of the encoder's file."""
        tensors = {f"ranker/{name}": value for name, value in self.ranker.state_dict().items()}
        adapters: Any = self.adapters
        for name, adapter in zip(self.backbone.adapted_layers(), adapters, strict=True):
            tensors[f"down/{name}"] = adapter.down.weight
            tensors[f"up/{name}"] = SCALE * adapter.up.T
        return {name: tensor.detach().numpy() for name, tensor in tensors.items()}


def fit(encoder: TrainableEncoder, batches: Sequence[Batch], steps: int, checkpoint: Path) -> None:
    """Train for `steps`, from `checkpoint` if it exists."""
    rates = ADAPTER_RATE, RANKER_RATE
    groups = [{"params": part.parameters()} for part in (encoder.adapters, encoder.ranker)]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    parts: list[Any] = [encoder.adapters, encoder.ranker, adam]
    done, losses, parameters = 0, [], encoder.parameters()
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    def gradients(batch: Batch) -> Sequence[Tensor]:
        torch.set_num_threads(1)
        losses.append((loss := encoder.loss(batch)).item())
        return torch.autograd.grad(loss, parameters)

    with ThreadPoolExecutor(BATCHES_A_STEP) as threads:
        for step in range(done + 1, steps + 1):
            own = batches[(step - 1) * BATCHES_A_STEP : step * BATCHES_A_STEP]
            for parameter, *each in zip(parameters, *threads.map(gradients, own), strict=True):
                parameter.grad = sum(each[1:], each[0]).contiguous()
            nn.utils.clip_grad_norm_(parameters, 1)
            for group, rate in zip(adam.param_groups, rates, strict=True):
                group["lr"] = rate * min(step / WARM_UP_STEPS, 1, (1 - (step - 1) / steps) / DECAY)
            adam.step()
            if step % CHECKPOINT_STEPS == 0 or step == steps:
                partial = checkpoint.with_suffix(".partial")
                torch.save((step, *(part.state_dict() for part in parts)), partial)
                partial.replace(checkpoint)
                logger.info("step %d of %d, loss %.3f", step, steps, np.mean(losses))
                losses.clear()


def train(
    litbank: Annotated[Path, typer.Option(help="The folder of LitBank's training files.")],
    gum: Annotated[Path, typer.Option(help="The folder of GUM's training files.")],
    gap: Annotated[Path, typer.Option(help="GAP's development table.")],
    tne: Annotated[Path, typer.Option(help="TNE's texts and mentions, as JSON Lines.")],
    novels: Annotated[Path, typer.Option(help="The labelled novels, as JSON Lines.")],
    texts: Annotated[list[Path], typer.Option(help="JSON Lines with the texts of our labels.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    checkpoint: Annotated[Path, typer.Option(help="A file from which the same command resumes.")],
    steps: Annotated[int | None, typer.Option(help="Stop before the passes are done.")] = None,
    precision: Annotated[str, typer.Option(help="auto, float32, bfloat16 or int8.")] = "auto",
) -> None:
    """Train the adapters and the ranker of the transformer encoder."""
    torch.manual_seed(SEED)
    encoder = TrainableEncoder.untrained(precision)
    corpora = read_corpora(Sources(litbank, gum, gap, tne, novels, texts), encoder.backbone)
    batches = list(schedule(corpora, np.random.default_rng(SEED)))
    pieces = sum(len(stretch) for batch in batches for stretch in batch)
    logger.info("%d batches, %d word pieces, in %s", len(batches), pieces, encoder.precision)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    fit(encoder, batches, steps or len(batches) // BATCHES_A_STEP, checkpoint)
    output.write_bytes(TRANSFORMER_FORMAT.to_bytes(encoder.arrays()))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(train)
