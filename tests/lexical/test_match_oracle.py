"""The matcher against a search that tries every term on every span."""

import random
import re
from collections import Counter
from itertools import combinations

import pytest
from msgspec.structs import replace

from gofast.lexical import MATCHERS, Matcher
from gofast.lexical.matcher.entries import Entries
from gofast.vocabulary import Synonym, Term, Vocabulary

FUNCTION_WORDS = {"of", "the"}
# No spelling rule applies to these but the plural. Long ones lie on both sides of the limit for character edits.
SHORT = ["cub", "dug", "pump", "жук", "7", *sorted(FUNCTION_WORDS)]
LONG = ["bumpgudb", "bumpgudbk", "bumpgidbk", "dumpgudbk", "kubdumpgudb", "kubdumpgudbud"]


def split(text):
    """Each word with its span, what comes before it (a break, a pause or neither), and its sign."""
    words, previous = [], 0
    for found in re.finditer(r"[^\W_]+", text):
        gap = text[previous : found.start()]
        kind = "break" if gap.count("\n") > 1 else "pause" if re.search(r"[,.].*\s", gap, re.DOTALL) else ""
        words.append((found[0].lower(), found.start(), found.end(), kind, re.match("[+−]?", text[found.end() :])[0]))
        previous = found.end()
    return words


def is_slip(first, second):
    if len(first) < len(second):
        first, second = second, first
    if len(first) <= 8 or not (first + second).isalpha() or first[0] != second[0]:
        return False
    for i in range(len(first)):
        droppable = len(first) >= 11 or first[i] in "aeiouyh" or first[i] == first[i - 1]
        if droppable and first[:i] + first[i + 1 :] == second:
            return True
        if i >= 3 and len(first) == len(second) and first[:i] == second[:i] and first[i] != second[i]:
            alike = {first[i], second[i]} <= set("iu")
            if first[i + 1 :] == second[i + 1 :] and (alike or len(first) >= 11):
                return True
            if first[i : i + 2] == second[i : i + 2][::-1] and first[i + 2 :] == second[i + 2 :]:
                return True
    return False


def oracle(entries, settings, text):
    """{(code, start, end): (cost, loose)} for every match, overruled or not."""

    def keys(words):
        plural = [settings.variants and len(word) >= 4 and re.search("[^sui]s$", word) for word, *_ in words]
        return tuple(word[: -1 if cut else None] for (word, *_), cut in zip(words, plural, strict=True))

    terms = [
        (entries.terms[column].code, split(text)) for column, text in zip(entries.columns, entries.texts, strict=True)
    ]
    known = {key for _, words in terms for key in keys(words)}
    terms = [
        (code, keys(words), sum(word[3] == "pause" for word in words[1:]), [word[4] for word in words])
        for code, words in terms
    ]
    terms = [term for term in terms if not set(term[1]) <= FUNCTION_WORDS]
    uses = Counter(word for _, words, *_ in terms for word in words)
    forms = [(code, words, pauses, False, signs) for code, words, pauses, signs in terms]
    for code, words, pauses, signs in terms if settings.deletions else ():
        for i, word in enumerate(words if sum(word not in FUNCTION_WORDS for word in words) >= 3 else ()):
            rest = words[:i] + words[i + 1 :]
            harmless = 0 < i < len(words) - 1 and not word.isdigit() and uses[word] >= min(uses[each] for each in rest)
            if harmless or not settings.guard_deletions:
                forms.append((code, rest, pauses, True, signs[:i] + signs[i + 1 :]))
    if settings.guard_deletions:
        forms = [
            form for form in forms if not form[3] or {other[0] for other in forms if other[1] == form[1]} == {form[0]}
        ]

    def word_cost(written, wanted):
        if written == wanted:
            return 0
        return 1 if settings.character_edits and written not in known and is_slip(written, wanted) else 1000

    words, found = split(text), {}
    written = keys(words)
    for code, wanted, pauses, deleted, signs in forms:
        for inserted in range(1 if deleted or len(wanted) == 1 else settings.insertions + 1):
            size = len(wanted) + inserted
            for first in range(len(words) - size + 1):
                gaps = [word[3] for word in words[first + 1 : first + size]]
                if (
                    size > (settings.window or size)
                    or "break" in gaps
                    or gaps.count("pause") > (0 if inserted else pauses)
                ):
                    continue
                for skipped in combinations(range(first + 1, first + size - 1), inserted):
                    kept = [written[i] for i in range(first, first + size) if i not in skipped]
                    marks = [words[i][4] for i in range(first, first + size) if i not in skipped]
                    if any({*pair} == {"+", "−"} for pair in zip(marks, signs, strict=True)):
                        continue
                    cost = inserted + 2 * deleted + sum(map(word_cost, kept, wanted))
                    loose = deleted or any(written[i] not in FUNCTION_WORDS for i in skipped)
                    if cost <= settings.max_cost:
                        key = code, words[first][1], words[first + size - 1][2]
                        found[key] = min(found.get(key, (cost, loose)), (cost, loose))

    def passes_over_a_number(start, end):
        own = [word for word, *_ in split(text[start:end])]
        return len(own) > 2 and own[1].isdigit() and own[-1].isdigit()

    return {
        key: (cost, loose)
        for key, (cost, loose) in found.items()
        if not (settings.variants and loose and passes_over_a_number(*key[1:]))
    }


def standing(found, text):
    def uncovered(matches):
        return {
            (code, start, end)
            for code, start, end in matches
            if not any(
                a <= start and end <= b and ((a, b) != (start, end) or found[other, a, b][0] < found[code, a, b][0])
                for other, a, b in matches
            )
        }

    firm = uncovered([key for key in found if not found[key][1]])
    loose = [
        (code, start, end)
        for code, start, end in found
        if found[code, start, end][1]
        and not any(a < end and start < b and (other == code or len(split(text[a:b])) > 1) for other, a, b in firm)
    ]
    return firm | uncovered(loose)


def generate(rng):
    pool = rng.sample(SHORT, 4) + rng.sample(LONG, 3)

    def phrase():
        words = rng.choices(pool, k=rng.choice([1, 2, 2, 3, 3, 4, 6]))
        return "".join(word + rng.choice([" "] * 8 + ["-", ", ", "+ ", "− "]) for word in words).strip(" ,-")

    def disturb(word):
        if word[-1] in "+−":
            return disturb(word[:-1]) + rng.choice(["+", "−", ""])
        at = rng.randrange(len(word))
        if len(word) < 8 or "7" in word or rng.random() < 0.6:
            return rng.choice([word] * 6 + ["", f"{word} {rng.choice(pool)}", f"{word} the zzz", word.upper()])
        letter = rng.choice("iubk")
        swapped = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
        return rng.choice([word[:at] + letter + word[at:], word[:at] + letter + word[at + 1 :], swapped, word + "s"])

    terms = [Term(f"T{i}", phrase(), (Synonym(phrase()),)) for i in range(rng.randint(1, 8))] + [Term("T", "cub")]
    parts = [" ".join(map(disturb, rng.choice(terms).name.split())) for _ in range(6)]
    return Vocabulary(terms), "".join(part + rng.choice([" "] * 4 + [". ", "\n", "\n\n", " 😀 "]) for part in parts)


SETTINGS = {
    **MATCHERS,
    "no window": replace(MATCHERS["paper"], window=0, max_cost=3),
    "one insertion": replace(MATCHERS["paper"], insertions=1, window=3, overlaps=False),
    "default with overlaps": replace(MATCHERS["default"], overlaps=True),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_the_matcher_equals_brute_force(name):
    settings, costs = SETTINGS[name], Counter()
    for seed in range(150):
        vocabulary, text = generate(random.Random(seed))
        found = oracle(Entries.of(vocabulary, settings), settings, text)
        expected = [(*key, found[key][0]) for key in (found if settings.overlaps else standing(found, text))]
        matches = Matcher(vocabulary, settings).find(text)
        assert sorted((m.code, m.start, m.end, m.cost) for m in matches) == sorted(expected), seed
        assert [m.start for m in matches] == sorted(m.start for m in matches)
        costs.update(m.cost for m in matches)
    assert all(costs[cost] > 20 for cost in ([0] if name == "exact" else [0, 1, 2]))
