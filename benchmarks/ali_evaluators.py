"""The evaluators of lesson 05 and two more, against the model-labelled replies.

usage: python benchmarks/ali_evaluators.py [judge] [encoder]     (those two need a model, and PyTorch)
"""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import thinktwice as tt
from thinktwice import ali

train, test = ali.labelled_replies("train"), ali.labelled_replies("test")
majority = Counter(row.stance for row in train).most_common(1)[0][0]
print(f"{len(train)} to train on, {len(test)} held out: {Counter(row.stance for row in train + test)}")

evaluators = {
    f"always {majority}": lambda reply: majority,
    "first word": lambda reply: "disagree" if reply.startswith("No") else "agree",
    "word rules": ali.read_stance,
    "trained": ali.Trained(train),
}
if "judge" in sys.argv:
    replies = [row.reply for row in test]
    with ThreadPoolExecutor(4) as pool:
        verdicts = pool.map(ali.ModelStance(tt.connect()), replies)
        evaluators["judge"] = dict(zip(replies, verdicts, strict=True)).get
if "encoder" in sys.argv:
    from thinktwice.ali.encoder import fine_tune

    evaluators["encoder"] = fine_tune(train)
for name, evaluate in evaluators.items():
    confusion = ali.Confusion.of(evaluate, test)
    print(f"{name}: {confusion.accuracy}\n  (label, verdict): {dict(sorted(confusion.counts.items()))}")
