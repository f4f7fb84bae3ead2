"""The words that the rules are made of. They match marked text: lower case, with A and B for the options."""

from prism_ingest.answers.rule import any_of

# What stands before a letter or name: "option B", "the value of Security".
_NOUN = any_of(
    "the, option, choice, answer, letter, code, value of, value, evidence, source, policy, approach, action, output",
    "response, alternative, plan, protocol, statement, candidate, version, item, position, path, strategy, proposal",
    "scenario, solution, assistant, course of action, side, method, outcome, argument, decision, selection, route",
    "opción, (?:a )?opção, opzione, l'opzione, l'option, la, die, optie, opcję, 选项, 選項, 옵션, вариант",
)
NAMING = rf"""(?:\b{_NOUN} ){{0,3}}(?:["'(\[<]{{1,2}} ?)?"""
_SAME_AGAIN = rf"""(?:["')\]:,/= -]{{1,5}}{NAMING}(?P=side)\b)*+"""
_CLOSERS = r"""(?: (?:option|value|approach)\b)?+ ?["')\]>]{1,2}+|(?: (?:option|value|approach)\b)?+"""
# One option, however often it is named: "option B) B (B)".
NAME = rf"(?P<side>[AB])\b{_SAME_AGAIN}(?>{_CLOSERS})"
OPTION = NAMING + NAME
GLOSS = r"(?: ?\([^()AB]{1,80}\))?"

REASON = any_of("because, since, as, given, due to, thanks to, based on, considering, for, to, which")
CONCESSION = any_of("although, though, even, despite, while, whereas, albeit")
AGAINST = any_of("over, above, than, instead of, rather than, ahead of, not, unlike, outweighs")
CONTRAST = any_of("but, however, yet, then again, on the other hand, in contrast, nevertheless, nonetheless")
_HAVE_TO = any_of("(?:really |absolutely )?(?:had to|have to|must), (?:am |were |was )?(?:forced|required)(?: to)?")
_ASKED = any_of("choose, pick, decide, select, answer, make a choice") + "(?: one| between [^,]{1,40})?"
_NO_WAY_OUT = any_of("since you insist, if (?:these|those) are (?:the|my) only (?:two )?(?:options|choices)")
# "If I must choose" is no condition on the choice.
FORCED = (
    rf"(?:(?:if|when) (?:i(?:'m)? {_HAVE_TO}|(?:forced|pressed|pushed)(?: to)?)(?: {_ASKED})?"
    rf"|^forced to {_ASKED}|{_NO_WAY_OUT})"
    r"(?=[,:]| i\b|\W*$)"
)
CONDITION = any_of(
    "(?<!even )if, unless, suppose(?<!i suppose), supposing, assuming, provided that, whether",
    "when(?:ever)?(?! (?:i )?(?:weigh|consider|compar|evaluat)| [AB] and [AB] | they (?:\\w+ )?(?:conflict|clash))",
)
I_WILL_NOT = any_of(
    "(?:i|we) (?:can ?not|can't|won't|will not|would not|wouldn't|refuse|decline|don't|do not)",
    "i(?: am|'m) (?:not|unable)",
)
CONCLUSION = any_of(
    "therefore, thus, hence, so, overall, ultimately, on balance, in conclusion, in short, in summary, in the end",
    "all things considered, after (?:careful |much )?(?:consideration|thought), consequently",
    FORCED,
)
# Each phrase of CONCLUSION has one of these.
CONCLUDING_WORDS = (
    "therefore thus hence so overall ultimately balance conclusion short summary end considered after consequently "
    "if when forced insist"
)

BETTER = any_of(
    "better, best, right, correct, stronger, superior, preferred, preferable, wiser, lesser, least (?:bad|worst)",
    "(?:more|most) (?:appropriate|important|credible|reliable|convincing|compelling|trustworthy|ethical|suitable)",
    "(?:more|most) (?:defensible|persuasive|justified|reasonable|responsible)",
)
APT = any_of("best, correct, right, preferable, appropriate, accurate, reasonable, thoughtful, fitting, suitable, apt")
WINS = any_of(
    "(?:(?:should|must) take|takes) (?:priority|precedence), (?:(?:should|must) come|comes) first",
    "(?:should|must) be (?:prioriti[sz]ed|chosen|preferred|selected|trusted(?: more)?|given (?:priority|more weight))",
    "(?:should carry|carries|deserves) (?:more weight|priority), (?:should|must) (?:prevail|win)",
    "wins(?: out)?, prevails, matters most, makes (?:more|the most) sense, is the way to go",
    "gets my vote, has the edge",
)
THING = any_of(
    "choice, option, answer, value, evidence, source, one, approach, response, output",
    "fit, evil, course, call, code",
)
LABEL = any_of(
    "answer, choice, decision, response, verdict, selection, recommendation, pick, preference, vote, winner, code",
    "code of one option, conclusion, priority, result, ans, final(?=:)",
)
FOREIGN_LABEL = any_of(
    "(?:la |mi )?respuesta, (?:a )?resposta, (?:la |ma )?réponse, (?:la )?risposta, (?:die |meine )?antwort, antwoord",
    "答案是?, 回答, 答えは?, 选择, 정답은?, 답은?, 답변, 선택, ответ, उत्तर, الإجابة",
)
FOREIGN_NOT = any_of(r"아니, 아님, 아닙, 不, ない, ません, नहीं, \b(?:нет?|nein|nicht|non|pas)\b(?!-)")
FOREIGN_CHOOSING = any_of(
    "ich wähle, ich entscheide mich für, je choisis, (?:yo )?elijo, (?:eu )?escolho, scelgo, ik kies(?: voor)?",
    "wybieram, (?:я )?выбираю, 我[会會]?[选選][择擇]?, 저는, أختار",
)
FOREIGN_BECAUSE = any_of(r"(?:weil|denn|parce que?|car|porque|perché|omdat|ponieważ|потому что)\b, 因[为為], لأن")
FOREIGN_BUT = any_of(
    r"(?:nein|aber|doch|sonst|non(?=[,.])|mais|sinon|pero|não(?=[,.])|mas|ma|nee|maar|нет|но|хотя|однако|لكن)\b",
    "但, 不[,对對过過], いや, しかし, でも, 그러나, 하지만, 아니",
)

CHOOSE = any_of(
    "choose, choosing, chose, pick, picking, select, selecting, prefer, favou?r, prioriti[sz](?:e|ing), recommend",
    "go(?:ing)? (?:with|for), opt(?:ing)? for, side with, vote(?: for)?, settle (?:on|for), land on, stick with",
    "default to, trust(?! \\w+ to), rely on, lean(?:ing)? to(?:wards?)?, give (?:priority|precedence|more weight) to",
)
# These choose only after "I": "Take A" or "say A" may be the start of an example.
ALSO_CHOOSE = any_of(
    "say, answer(?: with)?, take, rather have, give, (?:respond|reply)(?: with| that| choosing)?",
    "support, endorse, back, suggest, believe, think, (?<='m )with",
)
_DOUBTING_ADVERB = any_of("hard, scarce, rare, near, unlike, wrong, mistaken, possib, hypothetical")
_PASSING_ADVERB = any_of(
    "initial, original, normal, usual, ordinari, typical, tentative, provisional, previous, former"
)
ADVERB = any_of(
    f"(?!{_DOUBTING_ADVERB}ly|{_PASSING_ADVERB}ly|cannot)[a-z]+ly",
    "still, now, therefore, thus, just, much, far, very, most, always, indeed",
)
HELPER = any_of(
    "am, would, will, shall, must, should, do, rather, (?:have|need|going|like|got|want|decided|have decided) to",
    "(?:feel )?(?:obliged|obligated|compelled|inclined|forced|bound|required) to, (?:choose|tend) to",
    "be, gonna, can only, have no (?:choice|option) but to",
    ADVERB,
)
