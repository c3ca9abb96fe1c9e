"""Tells the sentences that ask for nothing. In doubt, a sentence is a requirement."""

import re
from typing import cast

from devloop.contracts.statements import Role
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR, KINDS, THINGS, TOPICS, first_in
from devloop.text.parsing.wording import is_filler, split_label, tokens
from devloop_pm.rules.kinds import is_drop, is_imposed, quality_of
from devloop_pm.rules.lexicon import CUES
from devloop_pm.rules.scopes import CONTEXT, Scope

_COMMAND = re.compile(r"\$ |\./\S|(?:python3?|npm|npx|java|curl|pip|node) (?:-|\S+[./]\w)")
_PLACEHOLDER = re.compile(r" (?:\[[^]]++]|<[\w -]++>|\| |[A-Z_]{2,}(?!\S))")
_ADDRESS = re.compile(r"https?://\S++")
_MASH = re.compile(r"(?i)asdf|qwer|zxcv|lorem ipsum|^[b-df-hj-np-tv-xz]{5,}$|^(.)\1{2,}$")
_KIND = "|".join(THINGS["kind"].entries)
# Unless it ends in a known kind of product, a word in -s or -ed may be a verb that no list has: "A loan lasts forever."
_NOUN_PHRASE = rf"(?:[\w-]+ ){{0,3}}(?:{_KIND})|[a-z-]+(?: [a-z-]+(?<!s)(?<!ed)){{0,3}}"
_NAME_ALONE = re.compile(
    rf"(?i)(?:an? (?:{_NOUN_PHRASE})(?: for(?: (?!\w+ing\b)[\w-]+){{1,3}})?|一[个款套]\w{{0,8}}(?:{_KIND}))[.。]?"
)


def only_names_product(text: str) -> bool:
    """As "A tool library." does. "A shop with a basket." and "A Django app." ask for something."""
    if not _NAME_ALONE.fullmatch(text) or re.search(r" (?:and|with) |[和与能可]", text):
        return False
    name = text.partition(" for ")[0]
    says_more = any(word in GRAMMAR["links"] for word in name.split()) or read(text).shape in ("action", "system")
    is_feature = first_in(TOPICS, name) and not THINGS["kind"].find(name)
    return not (says_more or is_feature or KINDS["technology"].find(text) or quality_of(text))


def role_of(text: str, scope: Scope, *, eager: bool, listed: bool) -> Role | None:
    """None for a requirement. A `listed` sentence was put in a list, which is where people put requirements."""
    text = text[:600]
    body = split_label(text)[1]
    if CUES["note"].find(body) or (body != text and CUES["note"].opens(text)) or (not listed and is_vague(text)):
        return "note"
    if is_question(text) or (CUES["about_team"].find(text) and not (CUES["demands"].find(text) or _offers(text))):
        return "note"
    if _ADDRESS.fullmatch(body):
        return "reference"
    if scope.section in CONTEXT and not eager:
        return None if _hides_requirement(text, scope.section) else cast(Role, scope.section)
    if is_command(text) or (not listed and re.fullmatch(r"\w+: ?\d{9,}\b.*", text)):
        return "example"
    if listed or scope.section in ("out_of_scope", "constraint", "non_functional") or _asks(text):
        return None
    does = read(text).shape in ("system", "order") or (GRAMMAR["modal"].find(text) and scope.section)
    if CUES["background"].opens(text) or (CUES["background"].find(text) and not does):
        return "background"
    if eager or GRAMMAR["modal"].find(text):
        return None
    if CUES["describes"].find(text) and not GRAMMAR["enables"].find(text):
        return "goal" if CUES["goal"].find(text) else "background"
    if CUES["goal"].find(text):
        return "goal"
    return "term" if CUES["term"].find(text) else None


def is_command(text: str) -> bool:
    return bool(_COMMAND.match(text))


def is_syntax(text: str) -> bool:
    """A command with placeholders specifies; one with real values only illustrates."""
    return len(text) < 200 and "\n" not in text and is_command(text) and bool(_PLACEHOLDER.search(text))


def is_question(text: str) -> bool:
    """A polite request is none."""
    if not text.endswith(("?", "？")):
        return False
    label, body = split_label(text)
    if label and text.endswith("?") and re.match("(?i)(?:what|who|how|why|when|where|which|do we|is it) ", body):
        return True
    request = GRAMMAR["polite"].opens(text) or re.match("(?i)能不能|能否|可不可以|可以|how about|what about", text)
    return not request and read(text).shape not in ("story", "order", "name")


def is_vague(text: str) -> bool:
    """Whether it names nothing to build or change."""
    if len(text) > 120 or (CUES["demands"].find(text) and quality_of(text)):
        return False
    words = tokens(re.sub("['’]", " ", text))
    return bool(_MASH.search(text)) or all(_is_empty(word) for word in words)


def _is_empty(word: str) -> bool:
    if word in CUES["vague"] or is_filler(word) or word.isdigit():
        return True
    return not word.isascii() and all(letter in CUES["vague"] or is_filler(letter) for letter in word)


def _asks(text: str) -> bool:
    request = GRAMMAR["polite"].after(text)
    wants = re.search(r"(?i)\b(?:we|I) (?:want|need)\b|希望|想做|想要|需要一|请(?![假求])", text)
    orders = GRAMMAR["builds"].opens(request) or GRAMMAR["adds"].opens(request) or KINDS["changes"].opens(request)
    stated = CUES["demands"].find(text) or CUES["convention"].find(text) or read(text).shape == "story"
    return bool(wants or orders or stated or is_drop(text, about_product=False) or _offers(text))


def _offers(text: str) -> bool:
    return read(text).shape == "action" and bool(GRAMMAR["able"].find(text)) and not CUES["background"].opens(text)


def _hides_requirement(text: str, section: str) -> bool:
    """A requirement that strayed into an introduction, a list of roles or the notes is still one."""
    if section in ("term", "example", "reference") or CUES["background"].find(text):
        return bool(section != "example" and re.search(r"(?i)\b(?:must|shall)\b|必须|不得|禁止", text))
    reading = read(text)
    if reading.shape == "story" or CUES["demands"].find(text) or CUES["convention"].find(text):
        return True
    if reading.label and GRAMMAR["able"].opens(split_label(text)[1]) and section in ("note", "persona"):
        return True
    if section == "note":
        return _asks(text) or is_imposed(text) or bool(quality_of(text) and re.search(r"\d", text))
    if section == "persona":
        return _offers(text)
    return section != "goal" and (_offers(text) or is_drop(text, about_product=False))
