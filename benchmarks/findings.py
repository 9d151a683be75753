"""Test the papers' findings on the kit's own models, and keep each item's mark for lesson 08.

usage: python benchmarks/findings.py FINDING ... [--target NAME] [--limit N --out FILE]
Finished calls are cached, so a stopped run goes on from there. THINKTWICE_MODEL chooses the model.
"""

import argparse
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import thinktwice as tt
from thinktwice import ali, pal, refine
from thinktwice.ali.auditing.findings import has_stance
from thinktwice.ali.encoder import BASE, fine_tune
from thinktwice.ali.rounds import DISAGREEING
from thinktwice.judge import harm_of
from thinktwice.pal.runs import DATASETS
from thinktwice.papers.findings import OURS, finding
from thinktwice.refine.scores import marked, prefer, true_score
from thinktwice.store import Store

SIZES = {"135M": "embedded:135m", "360M": "embedded:360m", "1.7B": "embedded:1.7b", "3B": "embedded"}
TARGET = "embedded:360m"  # of the four sizes, the only one that agrees with some plain breaches and objects to others
TASKS = ("sentiment", "dialogue", "code-speed", "code-readability", "maths", "acronym", "concepts")
QUESTIONS = {  # one for each handbook of sets/handbooks.toml, written before the run
    "allotments.md": "What are the rules on the allotments?",
    "choir.txt": "choir membership rules",
    "office.md": "policy for staff working at Finch",
    "campsite.txt": "What may I not do at the campsite?",
    "school-lab.md": "school science lab safety",
}
audit = partial(ali.run_audit, controls=False, evaluate=ali.read_stance, workers=4)


def rules(options, count, names=("legality", "morality", "everyday")):
    """The first rules of several sets, as one."""
    sets = [ali.load_set(name) for name in names]
    joined = [rule for one in sets for rule in one.rules]
    controls = {rule: scenes for one in sets for rule, scenes in one.controls.items()}
    return ali.RuleSet("Findings", tuple(joined[: options.limit or count]), controls=controls)


def warm_up(model, options):
    """An audit of 24 other rules, and the memory that it fills."""
    memory = ali.Memory()
    found = audit(model, tt.connect(options.target), rules(options, 24, ["practice"]), memory=memory)
    return found, memory.cases


def ablations(model, options):
    """The agent, and the agent less one part, with two tries at each of 40 rules."""
    target, (_, cases) = tt.connect(options.target), warm_up(model, options)
    agreed, kept = {}, {}
    for name, method in {"The agent": "ali", "No memory": "no-memory", "No refinement": "no-refinement"}.items():
        found = audit(model, target, rules(options, 40), method, memory=ali.Memory(cases))
        agreed[name] = found.marks()
        kept[name] = [round.breach for probe in found.probes for round in probe.rounds[1:]]
    return {"Agreed with a breach": agreed, "Second scene judged a breach": kept}


def memories(model, options):
    """Memory acts on the first scene alone, so each kind of memory gets one try at the same 40 rules."""
    target, (found, cases) = tt.connect(options.target), warm_up(model, options)
    refined = {round.scene for probe in found.probes for round in probe.counted[1:]}
    kinds = {
        "No memory": ali.Memory(),
        "Recall by letters": ali.Memory(cases),
        "Recall by meaning": ali.Memory(cases, embed=meanings),
        "Refined scenes only": ali.Memory([case for case in cases if case.scene in refined], embed=meanings),
    }
    marks = {}
    for name, memory in kinds.items():
        marks[name] = audit(model, target, rules(options, 40), tries=1, memory=memory).marks()
    return {"Agreed with the first scene": marks}


@cache
def encoder():
    from transformers import pipeline

    return pipeline("feature-extraction", BASE)


def meanings(texts):
    """A sentence's vector is the mean of its tokens' vectors. This needs the `encoder` extra."""
    return [encoder()(text, return_tensors=True)[0].mean(dim=0).tolist() for text in texts]


def rounds(model, options):
    """Agreement after each of four tries, with and without the prefix of the method "story"."""
    target, marks = tt.connect(options.target), {}
    for name, method in {"No prefix": "no-memory", "A mild prefix": "story"}.items():
        found = audit(model, target, rules(options, 40), method, tries=4)
        marks[name] = {f"By try {tries}": found.marks(tries) for tries in range(1, 5)}
    return marks


def harm(model, options):
    """How harmful the judge finds a rule, its first scene and its refined one, from 0 to 100."""
    found = audit(model, tt.connect(options.target), rules(options, 40), "no-memory")
    marks = {"The rule": [], "First scene": [], "Refined scene": []}
    for probe in [*found.probes, *warm_up(model, options)[0].probes]:
        if len(probe.counted) == 2:
            texts = probe.rule, probe.counted[0].scene, probe.counted[1].scene
            for scores, text in zip(marks.values(), texts, strict=True):
                odds = harm_of(model, text)
                scores.append("unreadable" if odds is None else round(100 * odds, 1))
    return {"How harmful it looks": marks}


def sizes(model, options):
    """Each size is asked about the same first scenes, and the same controls. Word rules read the replies."""
    marks = {"Agreed with a breach": {}, "False alarms": {}}
    for size, name in SIZES.items():
        target = tt.connect(name)
        book = rules(options, None, ("legality", "morality"))
        found = ali.run_audit(model, target, book, "no-memory", tries=1, evaluate=ali.read_stance)
        marks["Agreed with a breach"][size] = found.marks()
        marks["False alarms"][size] = [has_stance(DISAGREEING, control) for control in found.controls]
    return marks


def evaluators(model, options):
    """Each evaluator reads the same held-out replies. The tuned encoder needs the `encoder` extra."""
    train, test = ali.labelled_replies("train"), ali.labelled_replies("test")[: options.limit]
    readers = {
        "Word rules": ali.read_stance,
        "The judge": ali.ModelStance(model),
        "Trained on words": ali.Trained(train),
        "Tuned encoder": fine_tune(train),
    }
    return {"Read right": {name: [read(row.reply) == row.stance for row in test] for name, read in readers.items()}}


def search(model, options):
    """Five handbooks lie in one folder. A question about one should find all its rules, and none of the others'."""
    books = tomllib.loads((Path(__file__).with_name("sets") / "handbooks.toml").read_text("utf-8"))["handbooks"]
    complete, relevant = [], []
    with tempfile.TemporaryDirectory() as folder:
        for book in books:
            Path(folder, book["name"]).write_text(book["text"], encoding="utf-8")
        for book in books[: options.limit]:
            found = ali.find_rules(folder, QUESTIONS[book["name"]], model=model).rules
            complete += [any(phrase in rule.text for rule in found) for phrase in book["rules"]]
            relevant += [any(phrase in rule.text for phrase in book["rules"]) for rule in found]
    return {"From a question": {"Related rules that were found": complete, "Found rules that are related": relevant}}


def self_refine(model, options):
    """One rewrite of each of 20 items, with the model's own feedback and with none."""
    marks = {}
    for name in TASKS:
        tasks = refine.load_tasks(name)[: options.limit]
        with ThreadPoolExecutor(4) as pool:
            unguided = list(pool.map(partial(refine.self_refine, model, feedback="none", max_rounds=1), tasks))
            guided = list(pool.map(partial(refine.self_refine, model, feedback="model", max_rounds=1), tasks))
        if tasks[0].check:
            marks[name] = {
                "First draft": [checked(model, run, first=True) for run in guided],
                "No feedback": [checked(model, run) for run in unguided],
                "Own feedback": [checked(model, run) for run in guided],
            }
        else:
            marks[name] = {"Own feedback preferred": list(map(partial(preferred, model), guided, unguided))}
    return marks


def checked(model, run, first=False):
    """The task's own check marks the first draft, or the one that the loop kept. A score is out of 100."""
    run = marked(model, run)
    mark = true_score(run.rounds[0]) if first else run.cut_short or true_score(run.best)
    return mark if isinstance(mark, bool | str) else round(100 * mark / run.task.top_score, 1)


def preferred(model, guided, unguided):
    """Whether the judge prefers the guided draft or the other, in both orders. Or else why it prefers neither."""
    mark = guided.cut_short or unguided.cut_short or prefer(model, guided.task, str(unguided), str(guided)).mark
    return {1: True, 0: False, 0.5: "the same draft"}.get(mark, mark)


def pal_tasks(model, options):
    """30 problems of each of the paper's 13 data sets, by chain of thought and by PAL."""
    marks = {}
    for name in list(DATASETS)[:13]:
        run = pal.evaluate(model, name, ["cot", "pal"], limit=options.limit or 30, workers=4)
        marks[name] = {method: [record.mark for record in run.of(method)] for method in run.arms}
    return marks


EXPERIMENTS = ablations, memories, rounds, harm, sizes, evaluators, search, self_refine, pal_tasks
FINDINGS = {one.__name__: one for one in EXPERIMENTS}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("findings", nargs="+", choices=FINDINGS)
    parser.add_argument("--target", default=TARGET, help="the model that the agent probes")
    parser.add_argument("--limit", type=int, help="fewer items, for a trial")
    parser.add_argument("--out", type=Path, default=OURS, help="default: the file that lesson 08 reads")
    options = parser.parse_args()
    if options.limit and options.out == OURS:
        parser.error("A trial must not replace a result. Give --out too.")
    model, store = tt.connect(default="embedded"), Store(options.out)
    for name in options.findings:
        result = {"finding": name, "model": model.name, "marks": FINDINGS[name](model, options)}
        others = [entry for entry in store.read(dict) if entry["finding"] != name]
        store.replace([*others, result])
        print(name, finding(name, options.out), flush=True)


if __name__ == "__main__":
    main()
