"""Every word that reading knows: marks in cells, and what the names of columns and rows say about them.

A tuple lists whole cells, in lower case. A string is a regular expression for the `key` of a name.
"""

import re
from functools import lru_cache

# What `write` calls a column of weights, the question of ``(rank) [item]``, the corner of a matrix, the
# question of its second block, and the columns of choices.
WEIGHT, RANK, WINS, TIES, CHOICE = "(weight)", "(rank)", "(wins)", "(ties)", "choice"

# Cells

GAPS = ("-", "--", "\u2013", "\u2014", "?", ".", "n/a", "#n/a", "na", "<na>", "nan", "null", "none")
"""No number."""
SKIPS = ("undervote", "under vote", "undervoted", "skipped", "-", "--", "n/a", "#n/a", "<na>", "nan", "null")
"""No choice. Fewer than `GAPS`, since an item may be called None or Na."""
OVERVOTES = ("overvote", "over vote", "overvoted")
MAYBE_SKIP = (
    r"[-?.*!#_\u2013\u2014]{1,3}|\W?(uv|under|.*under.?vot.*|skip|blank|empty|none|na|n\.a|nil|xxx?|"
    r"unranked|not ranked|missing|"
    r"no (vote|choice|preference|answer|response|selection)|abstain|exhausted|invalid|spoil(ed|t)|void)\W?"
)
"""Marks in some files and names in others, so the user is asked. These two match a whole cell in any case."""
MAYBE_OVERVOTE = r"\W?(ov|over|.*over.?vot.*|multiple)\W?"
CODES = (9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, 99999)
"""Numbers that surveys write for no answer, as they do 0 and negative ones."""
NOT_AVAILABLE = "#n/a"
"""A gap among numbers or choices, and an error where a name must stand."""
ERRORS = (
    *("#div/0!", "#ref!", "#value!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!", "#data!"),
    "#formula with no saved value",
)
PLACE_NOUNS = ("choice", "preference", "pref", "ranking", "ranked", "rank", "place", "position")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
PLACE_ENDS = ("best", "worst", "most", "least", "top", "highest", "lowest", "favorite", "favourite")
"""As in ``1 (best)``."""
TICKS = ("x", "y", "yes", "true", "\u2713", "\u2714")
"""A marked box, as 1 is."""
NO_TICKS = ("n", "no", "false")
NOT_VOTES = ("survey preview", "survey test", "spam")
"""The status of a response that is none."""

# Columns that are no data

IDENTIFIER = r"(.* )?id|(respondent|response|voter|user|ballot)id|cast vote record|cvr number"
RECORD = (
    rf"|{IDENTIFIER}|(.* )?(number|no|nr)|((row|record) )?(index|idx)|unnamed \d+|"
    r"row|respondent|voter|user|participant|judge|ballot|timestamp"
)
PERSON = r"name|who|person|member|worker|expert|student|subject"
ABOUT_VOTER = (
    r"(.* )?(age|year|season|date|time|duration|seconds|zip|code|precinct|ward|district|progress)( .*)?"
)
TIMESTAMP = r"time ?stamp|(start|end|completion|submit|submission|recorded) ?(time|date)|email( address)?"
BACKGROUND = r"age|season|zip( code)?|progress|duration in seconds|location (latitude|longitude)"
"""Numbers about a voter that no item is named after."""
STATUS = r"status|response type|finished|completed?|remade|valid|consent"
REMARK = r"(notes?|comments?|remarks?|description|sources?|links?|url|references?|paper|license|other)"
WEIGHTS = r"(\w+ )?(weights?|counts?|freq|frequency|multiplicity)|n|wt|votes|voters|ballots"
SURE_WEIGHTS = r"weights?|counts?"
CONTROL = r"(is )?(control|practice|spam|attention check)( (question|trial))?|is (test|gold|check)"
"""Flags the rows that are checks rather than votes."""

# Tables of scores

ITEM = (
    r"(model|method|system|classifier|algorithm|item|candidate|team|agent|solver|llm|driver|rider|athlete|"
    r"player|competitor|contestant|skater|horse|option|alternative|product|proposal)s?( ?(name|id))?"
)
VOTER = (
    r"(benchmark|data ?set|task|instance|problem|voter|judge|criterion|criteria|respondent|user|track|race|"
    r"grand prix|event|topic|query|annotator|rater|reviewer|participant|assessor|juror|ballot)"
    r"s?( ?(name|id))?"
)
SETTING = r"(.* )?(lr|rate|temperature|temp|threshold|alpha|lambda|eps|epsilon|noise|level|fraction|dropout)"
"""A column of fractions that tells experiments apart, and measures nothing."""
PLACE = r"((final|finish|finishing) )?(rank|ranking|place|placing|position|pos|preference)"
RUN = (
    r"(random )?(seed|run|iteration|iter|fold|trial|repeat|repetition|replicate|rep|epoch)( (id|no|number))?"
)
_UNIT = r"( (in )?([bmkt]|[gmt]i?b|1 e \d+|[mb]illions?|active|total|count))*"
SIZE = (
    rf"(.* )?(params?|parameters|[gtp]?flops|g?macs|size|tokens|vram|gpu (hours|days)){_UNIT}|parameter count"
)
"""Facts about a model or a data set, which look like scores."""
FACT = (
    r"((max|training) )?(context|ctx|compute|vocab|vocabulary)( (length|len|window|k))*|co 2.*|"
    r"((n|num|no|number of) )?(samples|instances|examples|features|attributes|classes|rows|layers|shots?)|"
    rf"n|(n|num) (train|test)|(.* )?(year|date)|released?|version|votes|likes|downloads|hub|citations|{PLACE}"
)
"""The same in the name of a column. A row that is called so is more likely a data set."""
FACT_UNIT = r"(?i).*\((b|m|t|k|[gmt]i?b|1e\d+|[mb]illions?)\)"
"""The same, told by the name as it is written."""
SPREAD = (
    r"(.* )?(std|stdev|stddev|stderr|standard (deviation|error))( .*)?|(.* )?(sd|sem|variance)|"
    r"(.* )?ci( (9\d|low|high|lower|upper))?"
)
SPREAD_SUFFIX = r"se|var|pm|err|lo|hi|lower|upper|min|max|n"
"""A spread only after the name of another column."""
OTHER_SCALE = r"(.* )?(elo|rating|score|bench|arena|points|index|throughput|speed|fps)( .*)?"
"""Scores that need not be shares or percentages."""
LOWER_IS_BETTER = (
    r"(.* )?(latency|runtime|err|errors?|loss|wer|cer|rmse|mae|mse|mape|perplexity|ppl|fid|cost|price|regret)"
    rf"( .*)?|(.* )?(time|duration)( (s|ms|sec|seconds))?|{PLACE}"
)
SAYS_HIGHER = r"(?i)[\u2191\u2b06]|\\uparrow|\b(higher|larger|more)( is)? better"
SAYS_LOWER = r"(?i)[\u2193\u2b07]|\\downarrow|\b(lower|smaller|less)( is)? better"

# Rows and columns that sum up the others

_OF = r"( (score|rank|ranking|accuracy|acc|win rate|points|votes|wins))?"
SUMMARY = (
    rf"((macro|micro|weighted|overall|grand|sub) ?)?(average|avg|overall|totals?){_OF}|"
    r"((total|no|n|num|number of) )?wins|(mean|median) (rank|score|accuracy|win rate)|win tie loss"
)
STATISTIC = rf"((geo|geometric|arithmetic) ?)?mean|(median|sum){_OF}|std( dev)?|stdev|standard deviation"
"""A summary, unless it names a method among other items."""
EXTREME = r"min|max|minimum|maximum|count|n|best|worst|sd|rank|losses|ties|25|50|75"
"""A summary only next to another, as Max may be a voter."""

# Ballots

CHOICE_PHRASE = (
    r"\b(?:choice|rank|ranking|preference|pref|place) \d+\b|\b\w+ (?:choice|preference|place)\b(?! \d)"
)
RANKING = r"(.* )?(rank|ranks|ranked|ranking|rankings|order|ordering|preferences?|prioriti[sz]e)( .*)?"
RATING = r"(.* )?(rate|rating|agree|satisfied|satisfaction|likely|scale|stars|score|points)( .*)?"
TITLE = (
    r"(.* )?(ballots?|votes?|results?|elections?|survey|poll|rank|rankings?|choices?|orders?|"
    r"data|export|title|round)( .*)?"
)
BEST, WORST = r"(best|most)(item| \w+)?", r"(worst|least)(item| \w+)?"
SHOWN = r"(option|opt|item|alternative|alt|shown|tuple)s?( (\d+|[a-z]))?"
BOXES = (
    r"Choice_\d+_\d+:(?P<contest>.*?):(?P<place>\d+):[^:]*:(?P<item>.+?)(:[^:]*)?",
    r"(?i)((?P<contest>.+) \[)?(?P<item>[^\[]+?) ?\((rank |choice )?(?P<place>\d+)\)\]?",
    r"(?i)((?P<contest>.+) \[)?(?P<item>[^\[]+?)[ _:.|-]+(rank|choice|pref|r)?[ _#]*(?P<place>\d+)"
    r"(st|nd|rd|th)?( (choice|place|preference))?\]?",
    r"(?i)(?P<contest>.*?)(rank|choice|pref)[ _#]*(?P<place>\d+)[ _:.|\[-]+(?P<item>.+?)\]?",
    r"(?i)(?P<contest>.*?)(?P<place>\d+)(st|nd|rd|th)( (choice|place|preference))?"
    r"[ _:.|\[-]+(?P<item>.+?)\]?",
)
"""The names, as written, of the columns of a cast vote record with a box for each candidate and rank."""
QUALTRICS = r"start date|response id|v 1|q \d+( .*)?"

# Battles

_NAME = r" (name|id|model|team|item|player|tie)( (name|id))?"
WINNER = rf"(winner|winning|chosen)({_NAME})?|w{_NAME}"
LOSER = rf"(loser|losing|rejected)({_NAME})?|l{_NAME}"
OUTCOME = (
    r"(match |game )?(winner|outcome|result)|preference|preferred|choice|verdict|vote|judge?ment|ftr|res"
)
SCORE_LINE = r"((final|ft|full time) )?score( ft)?|ft|full time|score ?line"
PLAIN_DRAW = r"(a )?(tie|tied|draw|drawn)"
DRAW = r"(is )?(tie|tied|draw|drawn)( .*)?|equal|same|both( ?(bad|good))?|neither|d"
DRAW_COUNT = r"((n|num|winner) )?(ties?|draws?)"
SIDES = (
    *(("left", "right"), ("a", "b"), ("1", "2"), ("x", "y"), ("i", "j"), ("first", "second"), ("one", "two")),
    *(("home", "away"), ("home", "visitor"), ("white", "black"), ("red", "blue"), ("winner", "loser")),
    *(("team", "opponent"), ("player", "opponent"), ("fthg", "ftag"), ("hg", "ag"), ("wins", "losses")),
    ("w", "l"),
)
"""The words in which the names of two columns differ, if they are about the two sides of a comparison."""
LEFT_WON, RIGHT_WON = ("left", "first", "a", "win", "won"), ("right", "second", "b", "loss", "lost", "lose")
SIDE_NAME = r"(.* )?(id|item|model|player|team|option|stimulus|object)( .*)?"
"""A side that is named by a number."""
SIDE_SCORE = r"(.* )?(scores?|goals?|points|pts|runs)( .*)?|fthg|ftag|hg|ag"
SIDE_WINS = r"(.* )?(wins?|won|winner|victories|votes|count|losses)( .*)?"

_CAMEL = "(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"


@lru_cache(maxsize=1 << 12)
def key(name: str) -> str:
    """A name as lower-case words with single spaces: ``HomeTeam_1`` is ``home team 1``."""
    return " ".join(re.findall(r"\d+|[^\W\d_]+", re.sub(_CAMEL, " ", name).casefold()))


@lru_cache(maxsize=1 << 14)
def says(name: str, words: str) -> bool:
    """Whether a name is one of these words."""
    return re.fullmatch(words, key(name)) is not None
