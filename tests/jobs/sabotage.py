"""The command line, with a pipeline that misbehaves where a test asks it to.

Each worker reads its own environment. MARK is a file that appears when a worker starts to hang;
with AWAIT, a worker holds back until that file is there.
"""

import os
import signal
import time
from pathlib import Path

import narrative_spacy
from narrative_spacy.cli.app import main
from narrative_spacy.jobs import extract as extract_corpus


def load(settings, gpu, identity, precision):
    if gpu:  # Ray can hand out a GPU that is not there
        Path(os.environ["GPU_LOG"]).write_text(os.environ["CUDA_VISIBLE_DEVICES"])
    if "DIE_LOADING" in os.environ:
        import ray

        with open(os.environ["DIE_LOADING"], "a") as log:
            print(ray.get_runtime_context().get_assigned_resources().get("memory", 0), file=log)
        os.kill(os.getpid(), signal.SIGKILL)
    nlp = narrative_spacy.load(**settings, model=None)
    make_doc = nlp.make_doc

    def misbehave(text):
        if "CRASH" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        if os.environ.get("HANG_ON", "\0") in text:
            Path(os.environ["MARK"]).write_text(str(os.getpid()))
            time.sleep(600)
        while "AWAIT" in os.environ and not os.path.exists(os.environ["AWAIT"]):
            time.sleep(0.05)
        return make_doc(text)

    nlp.make_doc = misbehave
    return nlp


if __name__ == "__main__":
    extract_corpus._load = load
    main()
