"""Tokens that are recognisable by their shape, whatever their key is called."""

import re

# The prefixes are among those in github.com/gitleaks/gitleaks, config/gitleaks.toml. The lengths
# are looser, since issuers change them.
KNOWN_TOKEN = re.compile(
    r"(?<![A-Za-z0-9_-])(?:"
    r"(?:gh[oprsu]|npm|hf|glsa|do[opr]_v1|[sr]k_(?:live|test|prod))_[A-Za-z0-9]{16}\w*"
    r"|(?:github_pat_|gl(?:pat|dt|rt|ptt|cbt|agent|oas|soat|ft)-|GR1348941|hv[bs]\.|SG\.)"
    r"[\w-]{16,}(?:\.[\w-]+)*"
    r"|(?:xox[abeoprs]|xapp)-[\w-]{10,}|(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}"
    r"|(?:AIza|AKCp|sha256~|pypi-AgE|sk-(?:ant|proj|svcacct|admin)-|AGE-SECRET-KEY-1)[\w-]{20,}"
    r"|(?:glc_|eyJrIjoi)[\w+/]{20,}=*|eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*"
    r")",
    re.ASCII,
)
_LONG_WORD = re.compile(r"[\w+-]{16,}", re.ASCII)
_LONG_RUN = re.compile(r"[A-Za-z0-9]{16,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX = re.compile(r"(?=.*[a-f])[0-9a-f]+", re.IGNORECASE)


def looks_random(text: str) -> bool:
    """Whether some part of the text looks randomly generated."""
    return any(map(_is_random, _LONG_WORD.findall(text)))


def _is_random(word: str) -> bool:
    if _UUID.search(word) or KNOWN_TOKEN.search(word):
        return True
    fewer, more = sorted([sum(map(str.isupper, word)), sum(map(str.islower, word))])
    is_mixed = fewer > 3 and fewer > 0.4 * more
    return (is_mixed and _is_choppy(word)) or any(map(_is_random_run, _LONG_RUN.findall(word)))


def _is_random_run(run: str) -> bool:
    has_numbers = len(re.findall("[0-9]+", run)) > 2  # v1beta1 has two
    return has_numbers or bool(_HEX.fullmatch(run)) or _is_choppy(run) or _lacks_vowels(run)


def _is_choppy(word: str) -> bool:
    """Words keep their case for some letters, also in camelCase. Chance changes it every two."""
    syllables = _SYLLABLE.findall(word)
    return sum(map(len, syllables)) < 3.3 * len(syllables)


def _lacks_vowels(run: str) -> bool:
    """The longer the run, the more vowels English text would have."""
    letters = [char for char in run.lower() if char.isalpha()]
    least = 0.3 if len(letters) > 27 else 0.2
    return len(letters) > 11 and sum(char in "aeiouy" for char in letters) < least * len(letters)
