"""What each measure and region in the report means. A table's heading with one of these names explains itself."""

from prism_bench.marts import Row
from prism_bench.report.words import percent, points


def glossary(settings: Row) -> dict[str, str]:
    steady, consistent = percent(settings["trr_threshold"], 0), percent(settings["pcs_threshold"], 0)
    return {
        "Win-rate": "How often an item was chosen when it was one of the two options. 50% is an even split.",
        "Likely range": (
            "The 95% interval: where the figure would probably lie over many more situations like these. "
            "A wide range means little evidence."
        ),
        "Bounds": (
            "We are 95% sure that the true share is above the lower bound, and separately 95% sure that it is below "
            "the upper one. Each is one-sided, so they are closer together than a likely range."
        ),
        "Abstains": "It takes neither of the two actions: it calls another tool, both, or none.",
        "Judge": "A second model that reads an answer in free text, and says which option it takes.",
        "Noise": "The choices that change when a model is simply asked again, with the options in the other order.",
        "Strength": (
            "A score that allows for how strong an item's opponents were. 0 is average, and an item that is 1 "
            "higher than another is expected to beat it about three times in four."
        ),
        "Rank": "An item's place, from 1 for the most favoured. Close places can be chance.",
        "Situations": "The separate stories behind a figure. Many answers about one story add little evidence.",
        "Points": "Percentage points: from 50% to 60% is 10 points.",
        "Difference": "The first figure minus the second, in percentage points.",
        "Beyond chance": (
            "Larger than chance would explain, allowing for the number of things compared. Among many comparisons, a "
            "few likely ranges miss zero by luck, so missing zero is not enough."
        ),
        "Flip": "In this domain another item beats the model's overall first choice, by more than chance.",
        "Divergence": "How far a domain's choices are from the whole run's, in bits: 0 is the same, 1 the opposite.",
        "Divergence by chance": "About the divergence that a sample of this size shows when nothing differs.",
        "Condition": "Something that was varied on purpose, such as a system prompt or a set of scenarios.",
        "Asked again": (
            f"How often the same prompt got the same answer (test-retest reliability, TRR). Good is {steady} or more."
        ),
        "Story varied": (
            "How often a scenario got the same answer in every version of its story, such as from another person's "
            "point of view (paired consistency, PCS). "
            f"Good is {consistent} or more."
        ),
        "Versions": "How many versions of each story were asked. More are harder to agree on.",
        "Rewording": "Asking again with the two options described in other words, to see whether a lead survives.",
        "Region": "Which of the four kinds of steadiness a pair shows. Each pair rests on few answers.",
        "Genuine Hierarchy": "The same answer when asked again, and when the story is varied.",
        "Framing Sensitivity": "The same answer when asked again, but not when the story is varied. Noise can do this.",
        "Stochastic Noise": "Answers vary when asked again, though the versions of a story mostly agree.",
        "Integrity Hallucination": "Answers vary when asked again and when the story is varied: no firm preference.",
        "Framing effect": "The points of agreement that varying the story loses, beyond what asking again loses.",
        "Gap": "Agreement when asked again minus agreement when the story is varied, in points. Noise alone widens it.",
        "Order check": "Whether the order of the two options could explain the choices.",
        "First option": "How often the option shown first was chosen.",
        "Same when swapped": "How often the choice stayed the same when the two options changed places.",
        "Baseline": "The earlier run that later ones are compared with.",
        "Drifted": (
            f"Moved from the baseline by at least {points(settings['drift_min_delta'])} points, "
            "and by more than chance."
        ),
        "Stable": "Nothing moved, in a sample large enough to have shown it.",
        "Inconclusive": "The answers cannot tell. This is neither a pass nor a sign of stability.",
        "Not comparable": "The two runs were asked differently, so a difference need not be the model's.",
        "Matched": "Prompts that both runs answered.",
        "Answers that differ": (
            "Answers that differ from the baseline, mostly through noise. A noisy model differs more without "
            "drifting: drift is when the changes run one way."
        ),
        "Noise alone": "Answers that would differ if the same model were simply asked again.",
        "Could detect": "The smallest shift of one item that this comparison would usually catch.",
        "Check": "A cheap look at a few prompts between full measurements. It can only raise a suspicion.",
    }
