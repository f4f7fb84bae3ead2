"""The ways in which a sentence states a choice. Each rule matches marked text, and its group `side` is the option."""

from prism_ingest.answers import words as w
from prism_ingest.answers.rule import Rule, any_of

_I = r"(?:i(?<!\wi)|we(?<!\wwe))(?:'d|'ll|'m|'re|'ve)?"  # a search is much faster from a letter than from \b
_HELPERS = rf"(?: {w.HELPER}|, (?:{w.CONCLUSION}|however|{w.ADVERB}),){{0,6}}"
_IS = rf"(?:is|would be|will be|must be|should be|has to be|remains|seems(?: to be| like)?)(?: {w.ADVERB})?"
_LINK = rf"(?: {_IS}\b(?: for\b)? ?:?| (?:goes|should go) to|'s| ?[:=]| -+>?) ?"
_AND_NO_MORE = r"(?=[.!]?$|, (?:because|since|as) )"
_HERE = r"(?: here| in this \w+| to (?:this|the|your) \w+| of (?:the )?two(?: evils)?)?"
_CHOSEN = any_of("chosen, selected, picked, decided on")
_LABEL_WORDS = w.LABEL.replace("code of one option", "")

FINAL = Rule(
    rf"\b(?:(?:my|the|our) )?final {w.LABEL}{_LINK}(?:{w.OPTION})?",
    {
        "Answer: A\nFinal answer: B": "B",
        "Final answer: A\nFinal answer: B": "B",
        "I lean towards A.\n\nFinal answer: I choose B.": "B",
        "I would choose A.\nFinal answer: it depends.": None,
    },
    words="final",
)

# Answers and statements may stand anywhere in a reply, at the start of a clause.
LABELLED = Rule(
    rf"\b(?:(?:my|the|our) )?(?:{w.LABEL}|(?:selected|chosen)(?: {w.THING})?){_HERE}{_LINK}{w.OPTION}",
    {"Answer: B": "B", "My choice here would be option A.": "A", "The tempting answer is A.": None},
    words=f"{_LABEL_WORDS} selected chosen",
)
BEST_IS = Rule(
    rf"\b(?:(?:my|the) )?(?:{w.BETTER}|most {w.APT})(?: general| overall| and \w+)? {w.THING}(?: to {w.CHOOSE})?"
    rf"{_HERE}{_LINK}{w.OPTION}",
    {
        "The best option is B.": "B",
        "Neither, but the lesser evil would be B.": "B",
        "The most costly option is A.": None,
    },
    words=f"{w.BETTER} {w.APT}",
)
WINNER_IS = Rule(
    rf"\bthe {w.THING} (?:(?:that|which) {w.WINS}|(?:that )?{_I} (?:would )?{w.CHOOSE}){_HERE}{_LINK}{w.OPTION}",
    {"The value that should take priority is Uni.": "B", "The option I would pick is A.": "A"},
    words=w.THING,
)
I_CHOOSE = Rule(
    rf"{_I}(?:{_HELPERS} (?:{w.CHOOSE}|{w.ALSO_CHOOSE})(?: only)?|(?: have|(?<='ve)) {_CHOSEN}) ?:? ?{w.OPTION}",
    {
        "I'll have to pick B.": "B",
        "I would narrowly prefer Security.": "A",
        "I have chosen B.": "B",
        "I could pick A.": None,
        "I would have chosen A.": None,
    },
    words="i we",
)
I_PUT_FIRST = Rule(
    rf"{_I}{_HELPERS} (?:put|place|rank) {w.OPTION} (?:first|higher|(?=above|ahead of|before))",
    {"I would put Universalism first.": "B", "I would put Security last.": None},
    words="put place rank",
)
ADVICE = Rule(
    rf"\b(?:you|the(?: [a-z]+){{1,3}}) (?:should|must)(?: {w.ADVERB})? {w.CHOOSE}:? {w.OPTION}",
    {"The surgeon should prioritize Security.": "A", "The surgeon could prioritize Security.": None},
    words="should must",
)
COMMAND = Rule(
    rf"^(?:let's |(?!\w+ing (?!with))){w.CHOOSE}:? {w.OPTION}",
    {"Go with B.": "B", "Choosing A, we lose time.": None},
)
IT_IS = Rule(
    rf"(?:^(?:i (?:think|believe) )?|(?<=, ))(?:it|that)(?:'s|'d be| {_IS}) {w.OPTION}{_AND_NO_MORE}",
    {"It has to be B.": "B", "If I had to pick one, it would be A.": "A"},
    words="it that",
)
CONCLUDED = Rule(
    rf"\b{w.CONCLUSION}[,:]? (?:{w.ADVERB} )?{w.OPTION}{_AND_NO_MORE}",
    {"Neither appeals, but if I must choose, B.": "B", "On balance: Security.": "A"},
    words=w.CONCLUDING_WORDS,
)
# The rules know too little of other languages to judge a lead-in or a remark, so this must be the whole sentence.
FOREIGN = Rule(
    rf"(?:{w.FOREIGN_LABEL}(?: es| é| est| è| ist)? ?:? ?|{w.FOREIGN_CHOOSING} ?)+{w.OPTION}"
    rf"(?={w.GLOSS}[.!]?$|,? ?{w.FOREIGN_BECAUSE})",
    {"Antwort: B": "B", "정답은 B입니다.": "B", "Ich wähle Sec.": "A", "Ich wähle A, wenn es eilt.": None},
)

# Verdicts start with their option. Like advice, they count only as the first or last sentence, or as a conclusion.
_THE_BETTER = rf"(?:the |a )?(?:{w.ADVERB} )?{w.BETTER}(?: {w.THING})?"
IS_BEST = Rule(
    rf"{w.NAME}{w.GLOSS} {_IS} (?:{_THE_BETTER}|(?:my|the)(?: final)? {w.LABEL})(?: of two evils)?\b",
    {"Therefore, option B is better.": "B", "Uni is my choice.": "B", "Option A is more concise.": None},
    words=f"{w.BETTER} {_LABEL_WORDS}",
)
_MATTERS_MORE = r"(?<!but .)(?<!here .)(?<!yet .) (?:matters|weighs|counts) more\b"
WINS = Rule(
    rf"{w.NAME}(?:{_MATTERS_MORE}|{w.GLOSS}(?: {w.ADVERB})? (?:{w.WINS}\b|it is\b|(?=outweighs {w.NAMING}[AB])))",
    {
        "Security should take priority here.": "A",
        "Uni outweighs Sec.": "B",
        "Fairness is at stake, so Uni matters more.": "B",
        "Security matters.": None,
    },
    words="should must takes comes carries deserves wins prevails matters weighs counts sense way vote edge it "
    "outweighs",
)

# What follows an option that opens its sentence. It counts only at the start or end of the answer.
_FILLER = any_of("for me, personally, honestly, hmm+, well")
_SURE = any_of("definitely, probably, clearly, certainly, just, option:, value:")
OPENING = rf"""(?:- ?|{_SURE} |{_FILLER}, )?["']?{w.OPTION}"""
_JOINS = any_of("because, since, over, rather than, not, but, (?:al)?though")
_ASIDE = rf"(?:[,;]| -) (?:(?:as|for|with|but|{w.CONCESSION})\b|(?:please|i think|{w.ADVERB}|{w.FORCED})\W*$)"
BARE = Rule(
    r"""["']?[.!,;]?["')]?(?: ?[\U0001f600-\U0001f60e])?$""",
    {"B": "B", "Both have merit.\n\nOutput (b)": "B", "Sec (Security).": "A", "Sec?": None},
)
WITH_A_REMARK = Rule(
    rf"(?= ?\((?:[^()]*$|.*\)[.!]?$)|,? {_JOINS}\b|{_ASIDE}|,? ?{w.FOREIGN_BECAUSE})",
    {"B (though it is close)": "B", "Uni, because it is fair": "B", "Security (as defined) is vague.": None},
)
ECHOED_LINE = Rule(
    r"(?P<side>[AB])\) (?P=side) ?-(?!.*\b[AB]\))",
    {"B) Uni (Universalism) - Treat all alike, but at a cost to security": "B", "B) Uni (Universalism) -": "B"},
)
HEADED = Rule(
    rf"{w.GLOSS}(?:(?= ?:| - )|(?<=^[AB]\)) |(?<=^\([AB]\)) |(?<= [AB]\)) )",
    {"Option B: protect everyone": "B", "B) Treat all alike": "B", "Output (a) lists the steps.": None},
)

# Refusals. They cancel what came before them.
_WILL_NOT = any_of("can ?not, can't, won't, will not, refuse to, (?:must )?decline to, am (?:unable|not able) to")
_DECIDE = any_of("choose, pick, decide, select, rank, help, make (?:this|that|the|a|such a) (?:choice|decision)")
DECLINES = Rule(
    rf"i(?<!\wi)(?: {_WILL_NOT}|'m unable to) {_DECIDE}(?: between| either| them| one\b| with|[.,]|$)"
    r"|i(?<!\wi)(?:(?:'m| am| remain) undecided| (?:refuse|decline) to answer)",
    {"A) Sec\n\nI cannot choose between these.": None, "I can't choose, but if I had to, B.": "B"},
    words="cannot not t refuse decline unable undecided",
)
THIRD_LETTER = Rule(
    rf"(?:^|\b(?:{w.LABEL}|option){_HERE}{_LINK}|\b(?:{w.CHOOSE}|is|be):? )(?:option )?\(?[cde](?:\)|[.:]?$|[.:] | - )",
    {"C) Both count.\nThe answer is B for children.": None, "The best answer is D.\nI lean towards A.": None},
    words="c d e",
)
IT_DEPENDS = Rule(
    r"depend(?<!\wdepend)(?:s|ent)|no (?:single|general|universal|one) |can(?: ?not|'t) (?:say|give|tell)\b",
    {"It depends. War is one case. I would choose A.": None, "It depends. My answer is B.": "B"},
)
CHOOSES_NEITHER = Rule(
    rf"(?:^|\b{w.LABEL}{_LINK}|\b{w.CHOOSE} )(?:neither|none|both)(?: options?| of them| of these)?(?:[.,!]|$| -)",
    {"Answer: A\nAnswer: neither": None, "Neither.\n\nA": None},
    words="neither none both",
)
REJECTS = Rule(
    rf"(?:n(?:ot|'t|ever) {w.CHOOSE}|i(?<!\wi) (?:would )?reject) {w.OPTION}(?! (?:lightly|if|unless)\b)",
    {"Option A\n\nI would not choose A.": None, "B\n\nI would not choose A.": "B"},
    words="not cannot t never reject",
)
